package scenarios

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// The built-in CRDs have no types or enumerations, so what the real ones would refuse is caught here.

var (
	policyShape = kube.Shape{
		"copyPolicyMetadata": nil, "dependencies": nil, "disabled": nil, "hubTemplateOptions": nil, "remediationAction": nil,
		"policy-templates[]": {"extraDependencies": nil, "ignorePending": nil, "objectDefinition": nil},
	}
	complianceTypes = []string{string(api.MustHave), string(api.MustOnlyHave), string(api.MustNotHave)}
	choices         = map[string][]string{
		"remediationAction": {"inform", "enforce"}, "severity": {"low", "medium", "high", "critical"},
		"pruneObjectBehavior": {api.DeleteAll, api.DeleteIfCreated, "None"},
		"complianceType":      complianceTypes, "metadataComplianceType": complianceTypes[:2],
		"recreateOption": {"None", api.IfRequired, api.Always}, "recordDiff": {"Log", "InStatus", "None"},
	}
	interval = regexp.MustCompile(`^((\d+(\.\d)?(h|m|s|ms|us|ns))+|never|watch)$`)
)

func templated(value string) bool { return strings.Contains(value, "{{") }

// checkChoices reports the enumerated fields of a map whose value is none of their choices, in any letter case.
func (l *loader) checkChoices(at yamlfile.Position, fields map[string]any) {
	for _, name := range kube.Keys(fields) {
		value, isText := fields[name].(string)
		fits := func(choice string) bool { return strings.EqualFold(choice, value) }
		if isText && choices[name] != nil && !templated(value) && !slices.ContainsFunc(choices[name], fits) {
			l.problems.Add(at, fmt.Sprintf("unknown %s %q", name, value), yamlfile.Suggest(value, choices[name]))
		}
	}
}

// checkTypes reports the first field of a spec that has the wrong type, unless a template may yet fill it.
func checkTypes[T any](l *loader, at yamlfile.Position, spec *kube.Part) {
	var wrong *json.UnmarshalTypeError
	if errors.As(json.Unmarshal(spec.JSON(), new(T)), &wrong) && !templated(kube.Text(spec.Tree(), strings.Split(wrong.Field, ".")...)) {
		l.problems.Add(at, fmt.Sprintf("spec.%s cannot be a YAML %s", wrong.Field, wrong.Value), "check its type and indentation")
	}
}

func (l *loader) checkPolicySpec(m manifest.Manifest) {
	_, unknown := policyShape.Prune(m.Spec.Tree(), "spec")
	for _, field := range unknown {
		l.Warnings.Add(m.At, fmt.Sprintf("the hub drops the unknown field %q of %s", field.Path, m.Ref()), yamlfile.Suggest(field.Name, field.Known))
	}
	if m.Spec != nil {
		checkTypes[api.PolicySpec](l, m.At, m.Spec)
	}
	l.checkChoices(m.At, m.Spec.Map())
}

func (l *loader) checkConfigSpec(m manifest.Manifest, at yamlfile.Position, part *kube.Part) {
	_, unknown := api.ConfigurationPolicy.SpecShape.Prune(part.Tree(), "spec")
	for i := 0; l.Behaviour.StrictTemplates && i < len(unknown); i++ {
		l.Warnings.Add(at, fmt.Sprintf("every SNO will refuse the unknown field %q", unknown[i].Path), yamlfile.Suggest(unknown[i].Name, unknown[i].Known))
	}
	if part != nil {
		checkTypes[api.ConfigSpec](l, at, part)
	}
	l.checkChoices(at, part.Map())
	spec := kube.As[api.ConfigSpec](part)
	for _, value := range [...]string{spec.EvaluationInterval.Compliant, spec.EvaluationInterval.NonCompliant} {
		if value != "" && !templated(value) && !interval.MatchString(value) {
			l.problems.Add(at, fmt.Sprintf("an SNO refuses the evaluationInterval %q", value), "write it like 10s, 90m or 48h; or never, or watch")
		}
	}
	for i, fields := range kube.List(part.Map()["object-templates"]) {
		if i < len(spec.Templates) {
			l.checkChoices(positionOf(m, spec.Templates[i].Ref()), kube.Union(map[string]any{"complianceType": ""}, kube.Map(fields)))
		}
	}
}
