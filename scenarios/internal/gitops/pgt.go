package gitops

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// standards are the annotations that both generators give every policy by default.
var standards = map[string]string{
	api.PolicyGroup + "/categories": "CM Configuration Management",
	api.PolicyGroup + "/controls":   "CM-2 Baseline Configuration",
	api.PolicyGroup + "/standards":  "NIST SP 800-53",
}

// template is a PolicyGenTemplate being rendered. Like the real generator, it ignores unknown fields.
type template struct {
	*job
	dir             string
	spec            *yamlfile.Node
	namespace, name string
	policies        []*wrapped
	bare            []manifest.Manifest
}

// wrapped gathers the objects of one policy.
type wrapped struct {
	manifest.Manifest
	objects  []any
	settings map[*setting]string
}

func (j *job) policyGenTemplate(document *yamlfile.Node, dir string) ([]manifest.Manifest, error) {
	t := &template{job: j, dir: dir, spec: document.Get("spec"), namespace: document.Text("metadata", "namespace"), name: document.Text("metadata", "name")}
	if t.name == "" || t.namespace == "" {
		return nil, yamlfile.Bad(document.Position, "a PolicyGenTemplate needs metadata.name and metadata.namespace")
	}
	problems := j.checkTemplate(document)
	if problems != nil {
		return nil, problems
	}
	for _, entry := range t.spec.List("sourceFiles") {
		problems.Take(entry.Position, t.add(entry))
	}
	rendered := t.bare
	var subjects []api.Ref
	for _, p := range t.policies {
		rendered = append(rendered, t.wrap(p))
		subjects = append(subjects, api.Ref{APIGroup: api.PolicyGroup, Kind: api.Policy.Name, Name: p.Name})
		problems.Take(p.At, checkLength(p.At, t.namespace, p.Name))
	}
	if subjects != nil {
		expressions, err := t.expressions()
		problems.Take(document.Position, cmp.Or(err, checkLength(document.Position, t.namespace, t.name+"-placementbinding")))
		rule := generated(document.Position, api.PlacementRule, t.namespace, t.name+"-placementrules",
			tree{"spec": tree{"clusterSelector": tree{"matchExpressions": expressions}}})
		rendered = append(rendered, rule, bindingFor(rule, t.name+"-placementbinding", subjects))
	}
	return rendered, problems.Err()
}

func bindingFor(placement manifest.Manifest, name string, subjects []api.Ref) manifest.Manifest {
	ref := api.Ref{APIGroup: kube.GroupOf(placement.APIVersion), Kind: placement.Kind, Name: placement.Name}
	return generated(placement.At, api.PlacementBinding, placement.Namespace, name,
		kube.Map(plain(api.Binding{PlacementRef: ref, Subjects: subjects})))
}

func (t *template) add(entry *yamlfile.Node) error {
	objects, err := t.objects(entry)
	if err != nil {
		return err
	}
	if entry.Text("policyName") == "" || t.spec.Get("wrapInPolicy").Tree() == false {
		for _, object := range objects {
			o, err := kube.FromTree(object)
			if err != nil {
				return err
			}
			t.bare = append(t.bare, manifest.Manifest{Object: o, At: entry.Position})
		}
		return nil
	}
	p := t.policyOf(entry)
	for _, s := range settings {
		if err := t.settle(p, s, entry); err != nil {
			return err
		}
	}
	for _, object := range objects {
		if err := t.liftWave(p, object, entry.Position); err != nil {
			return err
		}
		p.Inner[manifest.RefOf(object)] = entry.Position
		complianceType := cmp.Or(entry.Text("complianceType"), t.spec.Text("complianceType"), "musthave")
		p.objects = append(p.objects, tree{"complianceType": complianceType, "objectDefinition": object})
	}
	return nil
}

func (t *template) policyOf(entry *yamlfile.Node) *wrapped {
	name := t.name + "-" + entry.Text("policyName")
	if at := slices.IndexFunc(t.policies, func(p *wrapped) bool { return p.Name == name }); at >= 0 {
		return t.policies[at]
	}
	p := &wrapped{Manifest: generated(entry.Position, api.Policy, t.namespace, name, nil), settings: map[*setting]string{}}
	for _, s := range settings {
		p.settings[s] = t.defaultOf(s)
	}
	t.policies = append(t.policies, p)
	return p
}

// setting is something that the template or an entry sets for a whole policy.
type setting struct {
	path      []string
	otherwise string
}

var (
	action               = &setting{[]string{"remediationAction"}, "inform"}
	compliantInterval    = &setting{[]string{"evaluationInterval", "compliant"}, "10m"}
	noncompliantInterval = &setting{[]string{"evaluationInterval", "noncompliant"}, "10s"}
	settings             = []*setting{action, compliantInterval, noncompliantInterval}
)

func (t *template) defaultOf(s *setting) string { return cmp.Or(t.spec.Text(s.path...), s.otherwise) }

// settle lets an entry override the template's default, and not another entry's override.
func (t *template) settle(p *wrapped, s *setting, entry *yamlfile.Node) error {
	earlier := p.settings[s]
	value := cmp.Or(entry.Text(s.path...), earlier)
	if value != earlier && earlier != t.defaultOf(s) {
		return fmt.Errorf("%s is %s here, and %s earlier in policy %s", strings.Join(s.path, "."), value, earlier, p.Name)
	}
	p.settings[s] = value
	if s == action {
		return nil
	}
	return cmp.Or(checkInterval(value), checkInterval(t.defaultOf(s)))
}

func checkInterval(text string) error {
	if _, err := time.ParseDuration(text); err != nil && text != "" && text != "never" && text != "watch" {
		return fmt.Errorf("evaluationInterval %q is not a duration, never or watch", text)
	}
	return nil
}

// liftWave moves an object's wave to its policy.
func (t *template) liftWave(p *wrapped, object tree, at yamlfile.Position) error {
	metadata := kube.Map(object["metadata"])
	annotations := kube.Map(metadata["annotations"])
	wave, given := annotations[api.WaveAnnotation]
	metadata["annotations"] = kube.Without(annotations, api.WaveAnnotation)
	if len(kube.Map(metadata["annotations"])) == 0 {
		delete(metadata, "annotations")
	}
	text, isText := wave.(string)
	if given && !isText {
		t.warn(at, fmt.Sprintf("The generator drops the wave of %s, which is not text.", manifest.RefOf(object)), "Put quotes round it in the source file.")
	}
	if !isText {
		return nil
	}
	if earlier, has := p.Annotations[api.WaveAnnotation]; has && earlier != text {
		return fmt.Errorf("wave is %q here, and %q earlier in policy %s", text, earlier, p.Name)
	}
	p.Annotations = kube.With(p.Annotations, api.WaveAnnotation, text)
	return nil
}

func (t *template) wrap(p *wrapped) manifest.Manifest {
	p.Spec = kube.OfTree(tree{"remediationAction": p.settings[action], "disabled": false, "policy-templates": []any{tree{"objectDefinition": tree{
		"apiVersion": api.ConfigurationPolicy.APIVersion, "kind": api.ConfigurationPolicy.Name, "metadata": tree{"name": p.Name + "-config"},
		"spec": tree{
			"remediationAction": p.settings[action], "severity": "low", "object-templates": p.objects,
			"namespaceSelector":  allNamespaces(),
			"evaluationInterval": tree{"compliant": p.settings[compliantInterval], "noncompliant": p.settings[noncompliantInterval]},
		},
	}}}})
	p.Annotations = kube.Union(standards, p.Annotations)
	return p.Manifest
}

func allNamespaces() tree { return tree{"exclude": []any{"kube-*"}, "include": []any{"*"}} }

func (t *template) expressions() (expressions []any, err error) {
	for _, rules := range [...]struct{ field, with, without string }{{"bindingRules", "In", "Exists"}, {"bindingExcludedRules", "NotIn", "DoesNotExist"}} {
		for _, key := range kube.Keys(kube.Map(t.spec.Get(rules.field).Tree())) {
			value := t.spec.Text(rules.field, key)
			if value == "" {
				expressions = append(expressions, tree{"key": key, "operator": rules.without})
			} else {
				expressions = append(expressions, tree{"key": key, "operator": rules.with, "values": plain(strings.Split(value, ","))})
			}
			if rules.with == "NotIn" && t.spec.Get("bindingRules", key) != nil && (value == "" || value == t.spec.Text("bindingRules", key)) {
				err = yamlfile.Bad(t.spec.Get(rules.field, key).Position, "the label %s is both required and excluded, so no cluster can match", key)
			}
		}
	}
	return append([]any{}, expressions...), err
}
