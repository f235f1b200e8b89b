// Package configcases generates ConfigurationPolicies, each with the objects that it meets. The cases of one
// seed can share a cluster: each keeps to the namespaces and cluster-scoped names that begin with its own name.
package configcases

import (
	"fmt"
	"math/rand/v2"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Case is a policy, without a namespace, and the objects that exist before it, namespaces first.
type Case struct {
	Name    string
	Policy  *kube.Object
	Objects []*kube.Object
}

// Generate returns the case that has this index among those of the seed.
func Generate(seed uint64, index int) Case {
	b := builder{dice: dice{rand.New(rand.NewPCG(seed, uint64(index)))}, Case: Case{Name: fmt.Sprintf("case%05d", index)}}
	spec := map[string]any{"remediationAction": b.tree("<inform|enforce|enforce>")}
	b.namespaces = []string{b.Name}
	if b.chance(20) {
		b.namespaces = append(b.namespaces, b.Name+"-b", b.Name+"-c")
		spec["namespaceSelector"] = b.namespaceSelector()
	}
	for _, name := range b.namespaces {
		b.add(parse(fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {case: %s, tier: %s}}}", name, b.Name, b.expand("<gold|gold|tin>"))))
	}
	var templates []any
	for i := range oneOf(b.dice, 1, 1, 1, 1, 2, 3) {
		templates = append(templates, b.template(fmt.Sprintf("%s-%d", b.Name, i)))
	}
	spec["object-templates"] = templates
	b.Policy = api.ConfigurationPolicy.New("", b.Name).WithSpec(kube.OfTree(spec))
	return b.Case
}

type builder struct {
	dice
	Case
	namespaces []string
}

func (b *builder) add(tree any) {
	o, err := kube.FromTree(kube.Map(tree))
	if err != nil {
		panic("configcases: " + err.Error())
	}
	b.Objects = append(b.Objects, o)
}

func (b *builder) namespaceSelector() any {
	return b.tree(fmt.Sprintf(`{<include: ['%[1]s*']|include: ['%[1]s*'], exclude: [<'*-b'|'*'|'['>]|include: [%[1]s, '%[1]s-?']|
		matchLabels: {case: %[1]s, <tier: gold|>}|matchLabels: {case: %[1]s}, matchExpressions: [{key: tier, operator: <In|NotIn|Exists|in>, values: [tin]}]>}`, b.Name))
}

// template makes an object template, and the objects that it may be about.
func (b *builder) template(name string) map[string]any {
	s := oneOf(b.dice, subjects...)
	template := kube.Map(b.tree(`{complianceType: <musthave|musthave|musthave|musthave|mustonlyhave|mustonlyhave|mustnothave>,
		<metadataComplianceType: <musthave|mustonlyhave>,||||> <recreateOption: <IfRequired|Always|None>||||>}`))
	if s.kind == "Namespace" { // nothing finishes deleting one
		template = kube.Map(b.tree("{complianceType: <musthave|mustonlyhave>, <metadataComplianceType: <musthave|mustonlyhave>|>}"))
	}
	typical := b.content(s)
	selects := b.chance(12)
	nameless := selects || !s.clusterScoped && b.chance(15)
	b.populate(s, name, typical, nameless)

	definition := b.wanted(s, typical, template["complianceType"] == "mustonlyhave")
	metadata := kube.Map(definition["metadata"])
	if selects {
		template["objectSelector"] = b.tree(fmt.Sprintf("{matchLabels: {of: %s}, <matchExpressions: [{key: app, operator: <Exists|DoesNotExist|Exists|In>}]||>}", name))
		if metadata["labels"] != nil { // an object that lost the label would leave the selection
			metadata["labels"] = kube.With(kube.Map(metadata["labels"]), "of", any(name))
		}
	}
	if !nameless {
		metadata["name"] = name
	}
	if len(b.namespaces) == 1 && (!s.clusterScoped || !nameless && b.chance(15)) || !s.clusterScoped && b.chance(20) {
		metadata["namespace"] = b.Name
	}
	template["objectDefinition"] = definition
	return template
}

// populate puts the typical object, another of its kind or none in each place.
func (b *builder) populate(s subject, name string, typical map[string]any, several bool) {
	names, namespaces := []string{name}, b.namespaces
	if several {
		names = append(names, name+"-x", name+"-y")
	}
	if s.clusterScoped {
		namespaces = []string{""}
	}
	for _, namespace := range namespaces {
		for _, own := range names {
			if b.chance(22) {
				continue
			}
			content := typical
			if b.chance(25) {
				content = b.content(s)
			}
			metadata := kube.Union(kube.Map(content["metadata"]), map[string]any{"name": own, "namespace": namespace})
			if several {
				metadata["labels"] = kube.With(kube.Map(metadata["labels"]), "of", any(name))
			}
			b.add(kube.With(content, "metadata", any(metadata)))
		}
	}
}

// content returns an object without a name, which a server would accept.
func (b *builder) content(s subject) map[string]any {
	tree := kube.Map(b.tree("{" + s.fields + "}"))
	if s.fields == "" {
		tree["spec"] = kube.With(b.arbitraryMap(3), "list", any(b.arbitraryList(2, b.chance(40))))
		if b.chance(35) {
			tree["entries"] = b.arbitrary(2)
		}
	}
	if s.status != "" && b.chance(50) {
		tree["status"] = b.tree(s.status)
	}
	tree["apiVersion"], tree["kind"] = s.apiVersion, s.kind
	tree["metadata"] = b.tree(`{<labels: {app: <a|b>, <rank: <'1'|''>|>},|>
		<annotations: {<note: <x|'true'|1Gi>,|> <openshift.io/sa.scc.mcs: s0,||> <kubectl.kubernetes.io/last-applied-configuration: '{}'||>}||>}`)
	return tree
}

// wanted returns a definition without a name: mostly the typical object with something left out or changed.
func (b *builder) wanted(s subject, typical map[string]any, only bool) map[string]any {
	if b.chance(25) {
		typical = b.content(s)
	}
	v := variation{dice: b.dice, omit: oneOf(b.dice, 0, 10, 30), change: oneOf(b.dice, 0, 0, 4, 8, 15)}
	if only {
		v.omit /= 3
	}
	definition := v.ofMap(kube.Without(typical, "apiVersion", "kind", "metadata"))
	if s.risky != "" && b.chance(15) {
		definition = kube.Union(definition, kube.Map(b.tree("{"+s.risky+"}")))
	}
	metadata := v.ofMap(kube.Map(typical["metadata"]))
	if b.chance(8) {
		metadata = kube.Union(metadata, kube.Map(b.tree(`{<lables: {a: b}|resourceVersion: '7'|uid: abc|creationTimestamp: null|labels: <null|{}|{a: 1}|{a: not valid}>|annotations: <null|{}>>}`)))
	}
	definition["apiVersion"], definition["kind"], definition["metadata"] = s.apiVersion, s.kind, metadata
	return definition
}
