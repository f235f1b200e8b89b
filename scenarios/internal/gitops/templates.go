package gitops

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// assembly gathers the templates of one generated policy.
type assembly struct {
	*generator
	policy    *policyEntry
	templates []any
	// consolidated are the object templates of one ConfigurationPolicy, which the first manifest with a name names.
	consolidated     []any
	consolidatedName string
	uses             map[string]int
}

func (g *generator) templates(p *policyEntry, policy manifest.Manifest) ([]any, error) {
	a := &assembly{generator: g, policy: p, uses: map[string]int{}}
	var problems yamlfile.Problems
	var informing []any
	for i := range p.Manifests {
		m := &p.Manifests[i]
		objects, err := g.load(m)
		problems.Take(m.At, err)
		for _, object := range objects {
			policy.Inner[manifest.RefOf(object)] = m.At
			problems.Take(m.At, a.add(m, object))
			for _, definition := range informOf(p, object) {
				informing = append(informing, a.template(&m.templateOptions, definition))
			}
		}
	}
	if a.consolidated != nil {
		a.append(&p.templateOptions, a.configPolicy(a.consolidatedName, &p.templateOptions, "object-templates", a.consolidated))
	}
	if a.templates == nil && problems == nil && len(p.Manifests) > 0 {
		return nil, fmt.Errorf("the manifests of the policy %s hold no object", p.Name)
	}
	a.templates = append(a.templates, informing...)
	if isOn(p.OrderManifests, false) {
		chain(a.templates)
	}
	return a.templates, problems.Err()
}

func (a *assembly) add(m *manifestEntry, object tree) error {
	if raw, isRaw := object["object-templates-raw"].(string); isRaw {
		a.append(&m.templateOptions, a.configPolicy(m.Name, &m.templateOptions, "object-templates-raw", raw))
		return nil
	}
	group, ref := kube.GroupOf(kube.Text(object, "apiVersion")), manifest.RefOf(object)
	if group == constraintGroup && m.GatekeeperAction != "" {
		object["spec"] = kube.With[any](kube.Map(object["spec"]), "enforcementAction", m.GatekeeperAction)
	}
	isPolicy := group == api.PolicyGroup && strings.HasSuffix(ref.Kind, "Policy")
	isGatekeepers := group == constraintGroup || group == "templates.gatekeeper.sh" && ref.Kind == "ConstraintTemplate"
	isTemplate := isPolicy || isGatekeepers && !isOn(a.policy.InformGatekeeper, true)
	switch {
	case ref.Kind == "" || kube.Text(object, "apiVersion") == "":
		return fmt.Errorf("a document of %s lacks apiVersion or kind", m.Path)
	case isPolicy && ref.Kind == api.Policy.Name:
		return errors.New("a root Policy cannot be a manifest of a generated policy")
	case isTemplate && ref.Name == "":
		return fmt.Errorf("the %s of %s needs a metadata.name", ref.Kind, m.Path)
	case isPolicy:
		a.append(&m.templateOptions, kube.With[any](object, "metadata", kube.Without(kube.Map(object["metadata"]), "namespace")))
	case isTemplate:
		severity := tree{"metadata": tree{"annotations": tree{api.PolicyGroup + "/severity": a.policy.Severity}}}
		a.append(&templateOptions{}, kube.Map(kube.MergePatch(object, severity)))
	default:
		a.want(m, object)
	}
	return nil
}

// want makes an object template of an ordinary object.
func (a *assembly) want(m *manifestEntry, object tree) {
	wanted := put(tree{"complianceType": m.ComplianceType, "objectDefinition": object}, tree{
		"metadataComplianceType": m.MetadataComplianceType, "recordDiff": m.RecordDiff, "recreateOption": m.RecreateOption, "objectSelector": m.ObjectSelector,
	})
	if !isOn(a.policy.Consolidate, true) {
		a.append(&m.templateOptions, a.configPolicy(m.Name, &m.templateOptions, "object-templates", []any{wanted}))
		return
	}
	a.consolidated = append(a.consolidated, wanted)
	a.consolidatedName = cmp.Or(a.consolidatedName, m.Name)
}

func (a *assembly) append(options *templateOptions, definition tree) {
	a.templates = append(a.templates, a.template(options, definition))
}

func (a *assembly) template(options *templateOptions, definition tree) tree {
	return put(tree{"objectDefinition": definition}, tree{
		"extraDependencies": a.complete(options.ExtraDependencies), "ignorePending": isOn(options.IgnorePending, false),
	})
}

// chain makes each template wait for the one before.
func chain(templates []any) {
	for i := 1; i < len(templates); i++ {
		previous := kube.At(templates[i-1], "objectDefinition")
		ref := manifest.RefOf(previous)
		dependency := api.Dependency{APIVersion: kube.Text(previous, "apiVersion"), Kind: ref.Kind, Name: ref.Name, Compliance: api.Compliant}
		kube.Map(templates[i])["extraDependencies"] = plain([]api.Dependency{dependency})
	}
}

func (a *assembly) configPolicy(name string, options *templateOptions, field string, content any) tree {
	name = cmp.Or(name, a.policy.Name)
	a.uses[name]++
	metadata := tree{"name": numbered(name, a.uses[name])}
	if len(a.policy.ConfigAnnotations) > 0 {
		metadata["annotations"] = plain(a.policy.ConfigAnnotations)
	}
	return tree{
		"apiVersion": api.ConfigurationPolicy.APIVersion, "kind": api.ConfigurationPolicy.Name, "metadata": metadata,
		"spec": put(tree{field: content, "remediationAction": options.RemediationAction, "severity": options.Severity}, tree{
			"evaluationInterval": options.EvaluationInterval, "customMessage": options.CustomMessage,
			"namespaceSelector": options.NamespaceSelector, "pruneObjectBehavior": options.PruneObjectBehavior,
		}),
	}
}

func numbered(name string, use int) string {
	if use == 1 {
		return name
	}
	return name + strconv.Itoa(use)
}
