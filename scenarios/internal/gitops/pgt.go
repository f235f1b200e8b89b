package gitops

import (
	"cmp"
	"fmt"
	"path/filepath"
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
	Renderer
	spec            *yamlfile.Node
	namespace, name string
	policies        []*wrapped
	bare            []manifest.Manifest
}

// wrapped gathers the objects of one policy.
type wrapped struct {
	manifest.Manifest
	objects  []any
	settings map[string]string
}

func (r Renderer) policyGenTemplate(document *yamlfile.Node) ([]manifest.Manifest, error) {
	t := &template{Renderer: r, spec: document.Get("spec"), namespace: document.Text("metadata", "namespace"), name: document.Text("metadata", "name")}
	if t.name == "" || t.namespace == "" {
		return nil, yamlfile.Bad(document.Position, "a PolicyGenTemplate needs metadata.name and metadata.namespace")
	}
	var problems yamlfile.Problems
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
		rule := generated(document.Position, api.PlacementRule.APIVersion, api.PlacementRule.Name, t.namespace, t.name+"-placementrules",
			tree{"spec": tree{"clusterSelector": tree{"matchExpressions": expressions}}})
		rendered = append(rendered, rule, bindingFor(rule, t.name+"-placementbinding", subjects))
	}
	return rendered, problems.Err()
}

func bindingFor(placement manifest.Manifest, name string, subjects []api.Ref) manifest.Manifest {
	ref := api.Ref{APIGroup: kube.GroupOf(placement.APIVersion), Kind: placement.Kind, Name: placement.Name}
	return generated(placement.At, api.PlacementBinding.APIVersion, api.PlacementBinding.Name, placement.Namespace, name,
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
	name := t.name + "-" + entry.Text("policyName")
	at := slices.IndexFunc(t.policies, func(p *wrapped) bool { return p.Name == name })
	if at < 0 {
		at = len(t.policies)
		t.policies = append(t.policies, &wrapped{Manifest: generated(entry.Position, api.Policy.APIVersion, api.Policy.Name, t.namespace, name, nil), settings: map[string]string{}})
	}
	p := t.policies[at]
	err = cmp.Or(p.settle("remediationAction", entry.Text("remediationAction")),
		p.settle("compliant", entry.Text("evaluationInterval", "compliant")), p.settle("noncompliant", entry.Text("evaluationInterval", "noncompliant")))
	for _, object := range objects {
		metadata := kube.Map(object["metadata"])
		if wave := kube.At(metadata, "annotations", api.WaveAnnotation); wave != nil {
			err = cmp.Or(err, p.settle("wave", fmt.Sprint(wave)))
			if metadata["annotations"] = kube.Without(kube.Map(metadata["annotations"]), api.WaveAnnotation); len(kube.Map(metadata["annotations"])) == 0 {
				delete(metadata, "annotations")
			}
		}
		p.Inner[manifest.RefOf(object)] = entry.Position
		p.objects = append(p.objects, tree{"complianceType": cmp.Or(entry.Text("complianceType"), t.spec.Text("complianceType"), "musthave"), "objectDefinition": object})
	}
	return cmp.Or(err, checkInterval(p.settings["compliant"]), checkInterval(p.settings["noncompliant"]),
		checkInterval(t.spec.Text("evaluationInterval", "compliant")), checkInterval(t.spec.Text("evaluationInterval", "noncompliant")))
}

func checkInterval(text string) error {
	if _, err := time.ParseDuration(text); err != nil && text != "" && text != "never" && text != "watch" {
		return fmt.Errorf("evaluationInterval %q is not a duration, never or watch", text)
	}
	return nil
}

// settle sets something that holds for a whole policy.
func (p *wrapped) settle(what, value string) error {
	if earlier := p.settings[what]; value != "" && earlier != "" && value != earlier {
		return fmt.Errorf("%s is %s here, and %s earlier in policy %s", what, value, earlier, p.Name)
	}
	p.settings[what] = cmp.Or(value, p.settings[what])
	return nil
}

func (t *template) objects(entry *yamlfile.Node) (objects []tree, err error) {
	name := entry.Text("fileName")
	path, err := t.find(name, filepath.Join(filepath.Dir(entry.File), sourceFolder, name))
	if err != nil {
		return nil, err
	}
	content, err := t.Files.Bytes(path)
	if err != nil {
		return nil, err
	}
	text := string(yamlfile.Text(content))
	if mcp := t.spec.Text("mcp"); mcp != "" {
		text = strings.ReplaceAll(text, "$mcp", mcp)
	}
	documents, err := yamlfile.Parse(path, []byte(text))
	if err != nil {
		return nil, err
	}
	if len(documents) > 1 && (entry.Get("spec") != nil || entry.Get("data") != nil || entry.Get("status") != nil) {
		return nil, fmt.Errorf("%s holds several documents, so its spec, data and status cannot be overlaid", name)
	}
	manifest.KeepLabels(entry.Get("metadata"))
	entry.Get("metadata", "labels").KeepAsTyped()
	for _, document := range documents {
		if !document.IsMap() {
			return nil, yamlfile.Bad(document.Position, "this is not a Kubernetes object")
		}
		objects = append(objects, overlay(kube.Map(document.Tree()), kube.Map(entry.Tree())))
	}
	return objects, nil
}

func (t *template) wrap(p *wrapped) manifest.Manifest {
	action := cmp.Or(p.settings["remediationAction"], t.spec.Text("remediationAction"), "inform")
	interval := func(state, otherwise string) string {
		return cmp.Or(p.settings[state], t.spec.Text("evaluationInterval", state), otherwise)
	}
	p.Spec = kube.OfTree(tree{"remediationAction": action, "disabled": false, "policy-templates": []any{tree{"objectDefinition": tree{
		"apiVersion": api.ConfigurationPolicy.APIVersion, "kind": api.ConfigurationPolicy.Name, "metadata": tree{"name": p.Name + "-config"},
		"spec": tree{
			"remediationAction": action, "severity": "low", "object-templates": p.objects,
			"namespaceSelector":  tree{"exclude": []any{"kube-*"}, "include": []any{"*"}},
			"evaluationInterval": tree{"compliant": interval("compliant", "10m"), "noncompliant": interval("noncompliant", "10s")},
		},
	}}}})
	if p.Annotations = standards; p.settings["wave"] != "" {
		p.Annotations = kube.With(standards, api.WaveAnnotation, p.settings["wave"])
	}
	return p.Manifest
}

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
