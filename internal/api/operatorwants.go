package api

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

type operatorObjects []ObjectTemplate

// operatorPolicyWants gives the Subscription, its OperatorGroup and their Namespace as a ConfigurationPolicy would.
// Unresolved stands in for each template action, and for a namespace that is left to the package.
func operatorPolicyWants(part *kube.Part) (objects []ObjectTemplate, raw string) {
	return kube.Memo(part, func() operatorObjects {
		spec := kube.As[OperatorPolicySpec](part)
		if spec.Subscription.Map() == nil {
			return nil
		}
		if spec.ComplianceType.Is(MustNotHave) {
			return spec.forbidden()
		}
		return spec.required()
	}), ""
}

func (s *OperatorPolicySpec) required() (objects []ObjectTemplate) {
	if namespace := s.namespace(); namespace != Unresolved {
		objects = append(objects, s.wanted(Namespace, map[string]any{"name": namespace}, nil))
	}
	return append(objects, s.group(), s.subscription())
}

// forbidden leaves out the OperatorGroup, which goes only if nothing else uses it.
func (s *OperatorPolicySpec) forbidden() []ObjectTemplate {
	if s.RemovalBehavior.Subscriptions == RemovalKeep {
		return nil
	}
	return []ObjectTemplate{s.subscription()}
}

func (s *OperatorPolicySpec) namespace() string {
	namespace := kube.Text(s.Subscription.Tree(), "namespace")
	if templated(namespace) {
		return Unresolved
	}
	return cmp.Or(namespace, Unresolved)
}

func (s *OperatorPolicySpec) subscription() ObjectTemplate {
	fields := withoutActions(s.Subscription)
	metadata := map[string]any{"name": kube.Text(fields, "name"), "namespace": s.namespace()}
	return s.wanted(Subscription, metadata, kube.Without(fields, "namespace"))
}

// group has no name where any will do.
func (s *OperatorPolicySpec) group() ObjectTemplate {
	fields := withoutActions(s.OperatorGroup)
	metadata := map[string]any{"namespace": s.namespace()}
	if name := kube.Text(fields, "name"); name != "" {
		metadata["name"] = name
	}
	return s.wanted(OperatorGroup, metadata, kube.Without(fields, "name", "namespace"))
}

func (s *OperatorPolicySpec) wanted(kind *kube.Kind, metadata, spec map[string]any) ObjectTemplate {
	definition := map[string]any{"apiVersion": kind.APIVersion, "kind": kind.Name, "metadata": metadata}
	if spec != nil {
		definition["spec"] = spec
	}
	return ObjectTemplate{ComplianceType: cmp.Or(s.ComplianceType, MustHave), Definition: kube.OfTree(definition), Implied: true}
}

func withoutActions(part *kube.Part) map[string]any {
	return kube.Map(kube.MapText(part.Tree(), func(text string) string { return action.ReplaceAllLiteralString(text, Unresolved) }))
}

func operatorPolicyPieces(part *kube.Part) []*kube.Part {
	spec := kube.As[OperatorPolicySpec](part)
	return []*kube.Part{kube.OfTree(part.Map()["versions"]), spec.Subscription, spec.OperatorGroup}
}

var removalChoices = map[string][]string{
	"operatorGroups":            {RemovalKeep, RemovalDeleteIfUnused},
	"subscriptions":             {RemovalKeep, RemovalDelete},
	"clusterServiceVersions":    {RemovalKeep, RemovalDelete},
	"customResourceDefinitions": {RemovalKeep, RemovalDelete},
}

// checkOperatorPolicy has the choices that the CRD gives under allOf, where the table of fields does not look.
func checkOperatorPolicy(part *kube.Part) []Objection {
	objections := checkTypes[OperatorPolicySpec](part)
	for _, name := range kube.Keys(removalChoices) {
		value, given := kube.At(part.Tree(), "removalBehavior", name).(string)
		if given && !templated(value) && !slices.Contains(removalChoices[name], value) {
			objections = append(objections, Objection{
				Message: fmt.Sprintf("an SNO refuses the removalBehavior.%s %q", name, value), Hint: yamlfile.Suggest(value, removalChoices[name]),
			})
		}
	}
	return objections
}
