package api

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/agent/clock"
)

// The statuses of a condition.
const (
	True    = "True"
	False   = "False"
	Unknown = "Unknown"
)

// StatusOf turns a fact into a condition's status.
func StatusOf(holds bool) string {
	if holds {
		return True
	}
	return False
}

// Condition is the usual status condition.
type Condition struct {
	Type               string     `json:"type"`
	Status             string     `json:"status"`
	Reason             string     `json:"reason"`
	Message            string     `json:"message"`
	LastTransitionTime clock.Time `json:"lastTransitionTime,omitempty"`
	ObservedGeneration int        `json:"observedGeneration,omitempty"`
}

// Conditions is a list that is never edited in place.
type Conditions []Condition

// Get returns the condition of a type, or the zero Condition.
func (cs Conditions) Get(conditionType string) Condition {
	for _, c := range cs {
		if c.Type == conditionType {
			return c
		}
	}
	return Condition{}
}

// IsTrue reports whether the condition is there and True.
func (cs Conditions) IsTrue(conditionType string) bool { return cs.Get(conditionType).Status == True }

// Set returns the list with a condition set. The transition time moves only with the status.
func (cs Conditions) Set(now clock.Time, conditionType, status, reason, message string) Conditions {
	return cs.Put(Condition{Type: conditionType, Status: status, Reason: reason, Message: message, LastTransitionTime: now})
}

// Put is Set for a whole condition.
func (cs Conditions) Put(next Condition) Conditions {
	i := slices.IndexFunc(cs, func(c Condition) bool { return c.Type == next.Type })
	if i < 0 {
		return append(slices.Clip(cs), next)
	}
	if cs[i].Status == next.Status {
		next.LastTransitionTime = cs[i].LastTransitionTime
	}
	if cs[i] != next {
		cs = slices.Clone(cs)
		cs[i] = next
	}
	return cs
}

// ConditionsStatus is any status of which only the conditions matter.
type ConditionsStatus struct {
	Conditions Conditions `json:"conditions,omitempty"`
}

// Ref points at another object. Which fields are set depends on the API.
type Ref struct {
	APIGroup   string `json:"apiGroup,omitempty"`
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
	UID        string `json:"uid,omitempty"`
}

// Selector compiles a label selector. A nil one selects everything, an invalid one nothing.
func Selector(selector *metav1.LabelSelector) labels.Selector {
	if selector == nil {
		return labels.Everything()
	}
	compiled, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return labels.Nothing()
	}
	return compiled
}

// Without returns the list less one condition.
func (cs Conditions) Without(conditionType string) Conditions {
	if cs.Get(conditionType).Type == "" {
		return cs
	}
	return slices.DeleteFunc(slices.Clone(cs), func(c Condition) bool { return c.Type == conditionType })
}
