package api

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/snosim/snosim/internal/kube"
)

// BadPlan is the CRD's objection to a plan that is none of legalPlans.
const BadPlan = "invalid combinations of actions in the plan"

// legalPlans are all that the CRD takes. A comma parts the steps, and a plus the actions of one step.
var legalPlans = []string{
	"Prep", "Prep, Upgrade", "Prep+Upgrade",
	"Prep, Upgrade, FinalizeUpgrade", "Prep, Upgrade+FinalizeUpgrade", "Prep+Upgrade, FinalizeUpgrade", "Prep+Upgrade+FinalizeUpgrade",
	"Upgrade", "Upgrade, FinalizeUpgrade", "Upgrade+FinalizeUpgrade", "FinalizeUpgrade",
	"Rollback", "Rollback, FinalizeRollback", "Rollback+FinalizeRollback", "FinalizeRollback",
	"Abort", "Prep, Abort", "AbortOnFailure", "Prep, AbortOnFailure",
	"Prep, AbortOnFailure, Upgrade", "Prep, AbortOnFailure, Upgrade, AbortOnFailure", "Prep, AbortOnFailure, Upgrade, AbortOnFailure, FinalizeUpgrade",
	"Prep, Upgrade, AbortOnFailure", "Prep, Upgrade, AbortOnFailure, FinalizeUpgrade",
	"Prep+Upgrade, AbortOnFailure", "Prep+Upgrade, AbortOnFailure, FinalizeUpgrade",
}

func planText(plan []PlanStep) string {
	steps := make([]string, len(plan))
	for i, step := range plan {
		actions := make([]string, len(step.Actions))
		for j, action := range step.Actions {
			actions[j] = string(action)
			if !slices.Contains(GroupActions, action) {
				actions[j] = "?"
			}
		}
		steps[i] = strings.Join(actions, "+")
	}
	return strings.Join(steps, ", ")
}

// CheckGroupUpgrade applies the CEL rules of the ImageBasedGroupUpgrade's CRD. old is nil for a creation.
func CheckGroupUpgrade(old, next *kube.Object) (problems field.ErrorList) {
	const nameLimit = 230
	refuse := func(path *field.Path, cause string) {
		problems = append(problems, field.Invalid(path, field.OmitValueType{}, cause))
	}
	if len(next.Name) >= nameLimit {
		refuse(field.NewPath("metadata", "name"), "Name length must be less than 230 characters")
	}
	if next.Spec == nil || old != nil && old.Spec == next.Spec {
		return problems
	}
	path, spec := field.NewPath("spec"), kube.As[GroupUpgradeSpec](next.Spec)
	if !slices.Contains(legalPlans, planText(spec.Plan)) {
		refuse(path.Child("plan"), BadPlan)
	}
	if old == nil || old.Spec == nil {
		return problems
	}
	before := kube.As[GroupUpgradeSpec](old.Spec)
	if !before.IBU.Equal(spec.IBU) {
		refuse(path.Child("ibuSpec"), "ibuSpec is immutable")
	}
	// A rule about a change is not applied to a field that comes or goes.
	if before.Selectors != nil && spec.Selectors != nil && !equality.Semantic.DeepEqual(before.Selectors, spec.Selectors) {
		refuse(path.Child("clusterLabelSelectors"), "clusterLabelSelectors is immutable")
	}
	if slices.ContainsFunc(before.Plan, func(step PlanStep) bool { return !slices.ContainsFunc(spec.Plan, step.same) }) {
		refuse(path.Child("plan"), "plan is append only")
	}
	return problems
}

// same compares steps as a server holds them, with the default timeout.
func (s PlanStep) same(other PlanStep) bool {
	return slices.Equal(s.Actions, other.Actions) &&
		s.Strategy.MaxConcurrency == other.Strategy.MaxConcurrency && s.Strategy.Duration() == other.Strategy.Duration()
}
