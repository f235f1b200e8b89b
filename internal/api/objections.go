package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Objection is something that a real CRD would refuse in a spec.
type Objection struct {
	Message, Hint string
	// Within is the wanted object whose entry is at fault, or nil for the spec itself.
	Within *Ref
}

var (
	complianceTypes = []string{string(MustHave), string(MustOnlyHave), string(MustNotHave)}
	choices         = map[string][]string{
		"remediationAction": {"inform", "enforce"}, "severity": {"low", "medium", "high", "critical"},
		"pruneObjectBehavior": {DeleteAll, DeleteIfCreated, "None"},
		"complianceType":      complianceTypes, "metadataComplianceType": complianceTypes[:2],
		"recreateOption": {"None", IfRequired, Always}, "recordDiff": {"Log", "InStatus", "None"},
	}
	interval = regexp.MustCompile(`^((\d+(\.\d)?(h|m|s|ms|us|ns))+|never|watch)$`)
)

func checkConfig(part *kube.Part) []Objection {
	objections := append(checkTypes[ConfigSpec](part), checkChoices(part.Map(), nil)...)
	spec := kube.As[ConfigSpec](part)
	for _, value := range [...]string{spec.EvaluationInterval.Compliant, spec.EvaluationInterval.NonCompliant} {
		if value != "" && !templated(value) && !interval.MatchString(value) {
			objections = append(objections, Objection{
				Message: fmt.Sprintf("an SNO refuses the evaluationInterval %q", value), Hint: "write it like 10s, 90m or 48h; or never, or watch",
			})
		}
	}
	entries := kube.List(part.Map()["object-templates"])
	for i := range min(len(entries), len(spec.Templates)) {
		fields := kube.Union(map[string]any{"complianceType": ""}, kube.Map(entries[i]))
		objections = append(objections, checkChoices(fields, new(spec.Templates[i].Ref()))...)
	}
	return objections
}

func templated(value string) bool { return strings.Contains(value, "{{") }

// checkChoices finds the enumerated fields whose value is none of their choices, in any letter case.
func checkChoices(fields map[string]any, within *Ref) (objections []Objection) {
	for _, name := range kube.Keys(fields) {
		value, isText := fields[name].(string)
		fits := func(choice string) bool { return strings.EqualFold(choice, value) }
		if isText && choices[name] != nil && !templated(value) && !slices.ContainsFunc(choices[name], fits) {
			objections = append(objections, Objection{fmt.Sprintf("unknown %s %q", name, value), yamlfile.Suggest(value, choices[name]), within})
		}
	}
	return objections
}

// checkTypes finds the first field of a spec that has the wrong type, unless a template may yet fill it.
func checkTypes[T any](spec *kube.Part) []Objection {
	var wrong *json.UnmarshalTypeError
	if spec == nil || !errors.As(json.Unmarshal(spec.JSON(), new(T)), &wrong) {
		return nil
	}
	if templated(kube.Text(spec.Tree(), strings.Split(wrong.Field, ".")...)) {
		return nil
	}
	return []Objection{{Message: fmt.Sprintf("spec.%s cannot be a YAML %s", wrong.Field, wrong.Value), Hint: "check its type and indentation"}}
}
