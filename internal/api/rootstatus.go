package api

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/kube"
)

// RootStatus is the status of a root Policy. It grows with the fleet and changes with every
// cluster, so versions share the entries that did not change.
type RootStatus struct {
	Compliant State           `json:"compliant,omitempty"`
	Placement []RootPlacement `json:"placement,omitempty"`
	Clusters  []*RootEntry    `json:"status,omitempty"`
}

// RootPlacement names one route by which the policy is bound.
type RootPlacement struct {
	Placement        string `json:"placement,omitempty"`
	PlacementBinding string `json:"placementBinding"`
	PlacementRule    string `json:"placementRule,omitempty"`
	PolicySet        string `json:"policySet,omitempty"`
}

// RootEntry is one cluster's state in a root's status. Entries are sorted by cluster.
type RootEntry struct {
	Cluster   string `json:"clustername"`
	Namespace string `json:"clusternamespace"`
	Compliant State  `json:"compliant,omitempty"`
}

// RootStatusOf returns the status of a root, which may be nil.
func RootStatusOf(root *kube.Object) *RootStatus {
	if root == nil {
		return &RootStatus{}
	}
	return kube.As[RootStatus](root.Status)
}

// Search returns where a cluster's entry is, or would go.
func (s *RootStatus) Search(cluster string) (int, bool) {
	return slices.BinarySearchFunc(s.Clusters, cluster, func(e *RootEntry, name string) int { return strings.Compare(e.Cluster, name) })
}

// Same is kube.Part's quick comparison.
func (s *RootStatus) Same(other any) bool {
	o := other.(*RootStatus)
	return s.Compliant == o.Compliant && slices.Equal(s.Placement, o.Placement) &&
		slices.EqualFunc(s.Clusters, o.Clusters, func(a, b *RootEntry) bool { return a == b || *a == *b })
}

// JSONSize is kube.Part's quick estimate. It takes the first entry as typical.
func (s *RootStatus) JSONSize() int {
	const perPlacement, perEntry = 100, len(`{"clustername":"","clusternamespace":"","compliant":"Compliant"},`)
	size := perPlacement * (1 + len(s.Placement))
	if len(s.Clusters) > 0 {
		size += len(s.Clusters) * (perEntry + 2*len(s.Clusters[0].Cluster))
	}
	return size
}

// ChangedEntries calls visit for each cluster whose entry differs; a missing one is nil.
func ChangedEntries(c kube.Change, visit func(cluster string, entry *RootEntry)) {
	old, current := RootStatusOf(c.Old).Clusters, RootStatusOf(c.New).Clusters
	for len(old) > 0 || len(current) > 0 {
		switch {
		case len(old) > 0 && len(current) > 0 && old[0] == current[0]:
			old, current = old[1:], current[1:]
		case len(current) == 0 || len(old) > 0 && old[0].Cluster < current[0].Cluster:
			visit(old[0].Cluster, nil)
			old = old[1:]
		case len(old) == 0 || current[0].Cluster < old[0].Cluster:
			visit(current[0].Cluster, current[0])
			current = current[1:]
		default:
			if *old[0] != *current[0] {
				visit(current[0].Cluster, current[0])
			}
			old, current = old[1:], current[1:]
		}
	}
}
