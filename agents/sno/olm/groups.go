package olm

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

type groupSpec struct {
	Targets  []string             `json:"targetNamespaces"`
	Selector metav1.LabelSelector `json:"selector"`
}

// allNamespaces is the one target of a group that names none.
const allNamespaces = ""

// targetsOf returns the namespaces that an OperatorGroup has its operators watch.
func (m *manager) targetsOf(group *kube.Object) (targets []string) {
	spec := kube.As[groupSpec](group.Spec)
	if len(spec.Targets) > 0 {
		return slices.Compact(slices.Sorted(slices.Values(spec.Targets)))
	}
	selector := api.Selector(&spec.Selector)
	if selector.Empty() {
		return []string{allNamespaces}
	}
	for _, namespace := range m.API.List(api.Namespace, "") {
		if selector.Matches(labels.Set(namespace.Labels)) {
			targets = append(targets, namespace.Name)
		}
	}
	return targets
}

// misfit returns the failure of a CSV that its namespace's OperatorGroups do not suit, or nil.
func (m *manager) misfit(csv *kube.Object) *phase {
	groups := m.API.List(api.OperatorGroup, csv.Namespace)
	switch {
	case len(groups) == 0 && csv.Annotations[api.PackageAnnotation] == "" && api.PhaseOf(csv) == api.Succeeded:
		return nil // the cluster began with it, and its group was not given
	case len(groups) == 0:
		return &phase{failed, "NoOperatorGroup", "csv in namespace with no operatorgroups"}
	case len(groups) > 1:
		return &phase{failed, "TooManyOperatorGroups", "csv created in namespace with multiple operatorgroups, can't pick one automatically"}
	}
	targets := m.targetsOf(groups[0])
	if len(targets) == 0 {
		return &phase{failed, "NoTargetNamespaces", "no targetNamespaces are matched operatorgroups namespace selection"}
	}
	if lack := unsupported(kube.As[api.CSVSpec](csv.Spec).InstallModes, csv.Namespace, targets); lack != "" {
		return &phase{failed, "UnsupportedOperatorGroup", lack}
	}
	if m.overlapsAnother(csv, targets) {
		return &phase{failed, "InterOperatorGroupOwnerConflict", "intersecting operatorgroups provide the same apis"}
	}
	return nil
}

// unsupported says which install mode the targets need and the operator lacks. A bundle that tells of none is taken to have all.
func unsupported(modes []api.InstallMode, own string, targets []string) string {
	lacks := func(mode string) bool {
		return modes != nil && !slices.Contains(modes, api.InstallMode{Type: mode, Supported: true})
	}
	const format = "%s InstallModeType not supported, cannot configure to watch %s"
	switch {
	case len(targets) > 1 && lacks(api.MultiNamespace):
		return fmt.Sprintf(format, api.MultiNamespace, fmt.Sprintf("%d namespaces", len(targets)))
	case slices.Contains(targets, own) && lacks(api.OwnNamespace):
		return fmt.Sprintf(format, api.OwnNamespace, "own namespace")
	case len(targets) > 1 || targets[0] == own:
	case targets[0] == allNamespaces && lacks(api.AllNamespaces):
		return fmt.Sprintf(format, api.AllNamespaces, "all namespaces")
	case targets[0] != allNamespaces && lacks(api.SingleNamespace):
		return fmt.Sprintf(format, api.SingleNamespace, "one namespace")
	}
	return ""
}

// overlapsAnother reports whether the same operator got there first in another namespace, and watches one of the same.
func (m *manager) overlapsAnother(csv *kube.Object, targets []string) bool {
	if !isWaiting(csv) || kube.As[api.CSVSpec](csv.Spec).CRDs.Owned == nil {
		return false
	}
	own := append(slices.Clip(targets), csv.Namespace)
	for _, other := range m.API.List(api.CSV, "") {
		if other.Namespace == csv.Namespace || isWaiting(other) || api.PackageOf(other) != api.PackageOf(csv) {
			continue
		}
		for _, group := range m.API.List(api.OperatorGroup, other.Namespace) {
			theirs := append(m.targetsOf(group), other.Namespace)
			shared := slices.ContainsFunc(own, func(namespace string) bool { return slices.Contains(theirs, namespace) })
			if shared || slices.Contains(own, allNamespaces) || slices.Contains(theirs, allNamespaces) {
				return true
			}
		}
	}
	return false
}

// isWaiting reports whether a CSV has yet to claim its kinds.
func isWaiting(csv *kube.Object) bool { return api.PhaseOf(csv) == "" || api.PhaseOf(csv) == failed }
