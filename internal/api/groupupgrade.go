package api

import (
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/kube"
)

// GroupUpgradeLabel is on the CGUs of an ImageBasedGroupUpgrade, and holds its name.
const GroupUpgradeLabel = "ibgu"

// GroupAction is something that an ImageBasedGroupUpgrade does to a cluster.
type GroupAction string

// The actions of a plan.
const (
	ActionPrep             GroupAction = "Prep"
	ActionUpgrade          GroupAction = "Upgrade"
	ActionFinalizeUpgrade  GroupAction = "FinalizeUpgrade"
	ActionRollback         GroupAction = "Rollback"
	ActionFinalizeRollback GroupAction = "FinalizeRollback"
	ActionAbort            GroupAction = "Abort"
	ActionAbortOnFailure   GroupAction = "AbortOnFailure"
)

// GroupActions lists them all.
var GroupActions = []GroupAction{
	ActionPrep, ActionUpgrade, ActionFinalizeUpgrade, ActionRollback, ActionFinalizeRollback, ActionAbort, ActionAbortOnFailure,
}

// Lower returns the action as names and labels spell it.
func (a GroupAction) Lower() string { return strings.ToLower(string(a)) }

// ActionOfTemplate returns the action that a ManifestWork template's name ends in. Blank if it ends in none.
func ActionOfTemplate(name string) GroupAction {
	last := name[strings.LastIndex(name, "-")+1:]
	for _, action := range GroupActions {
		if strings.EqualFold(last, string(action)) {
			return action
		}
	}
	return ""
}

// GroupUpgradeSpec is the spec of an ImageBasedGroupUpgrade.
type GroupUpgradeSpec struct {
	IBU       *kube.Part             `json:"ibuSpec"` // the spec of each cluster's ImageBasedUpgrade, less its stage
	Selectors []metav1.LabelSelector `json:"clusterLabelSelectors,omitempty"`
	Plan      []PlanStep             `json:"plan"`
}

// Duration returns the longest that its steps can take.
func (s *GroupUpgradeSpec) Duration() (total time.Duration) {
	for _, step := range s.Plan {
		total += step.Strategy.Duration()
	}
	return total
}

// PlanStep is what one CGU rolls out. Its strategy has no canaries.
type PlanStep struct {
	Actions  []GroupAction       `json:"actions"`
	Strategy RemediationStrategy `json:"rolloutStrategy"`
}

// CGUName returns the name of the CGU for this step, which is at an index of a group upgrade's plan.
func (s PlanStep) CGUName(groupUpgrade string, index int) string {
	words := make([]string, len(s.Actions))
	for i, action := range s.Actions {
		words[i] = action.Lower()
	}
	return fmt.Sprintf("%s-%s-%d", groupUpgrade, strings.Join(words, "-"), index)
}

// GroupUpgradeStatus is the status of an ImageBasedGroupUpgrade. Its one condition is Progressing.
type GroupUpgradeStatus struct {
	ObservedGeneration int64          `json:"observedGeneration,omitempty"`
	Conditions         Conditions     `json:"conditions,omitempty"`
	Clusters           []GroupCluster `json:"clusters,omitempty"` // by name; only those that a batch has reached
}

// GroupCluster is what a group upgrade has done to one cluster.
type GroupCluster struct {
	Name      string          `json:"name"`
	Completed []ActionMessage `json:"completedActions,omitempty"`
	Failed    []ActionMessage `json:"failedActions,omitempty"`
	Current   ActionMessage   `json:"currentAction,omitzero"`
}

// ActionMessage is an action, and why it failed if it did.
type ActionMessage struct {
	Action  GroupAction `json:"action"`
	Message string      `json:"message,omitempty"`
}
