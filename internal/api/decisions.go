package api

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/kube"
)

// RuleSpec is the spec of a PlacementRule.
type RuleSpec struct {
	Clusters          []Ref                 `json:"clusters,omitempty"`
	ClusterSelector   *metav1.LabelSelector `json:"clusterSelector,omitempty"`
	ClusterConditions []ConditionFilter     `json:"clusterConditions,omitempty"`
	ClusterReplicas   *int                  `json:"clusterReplicas,omitempty"`
	SchedulerName     string                `json:"schedulerName,omitempty"`
}

// ConditionFilter drops the clusters that have the condition with another status.
type ConditionFilter struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

// RuleStatus is the status of a PlacementRule.
type RuleStatus struct {
	Decisions []RuleDecision `json:"decisions,omitempty"`
}

// Same is kube.Part's quick comparison.
func (s *RuleStatus) Same(other any) bool {
	return slices.Equal(s.Decisions, other.(*RuleStatus).Decisions)
}

// JSONSize is kube.Part's quick estimate.
func (s *RuleStatus) JSONSize() int {
	size := len(`{"decisions":[]}`)
	for _, d := range s.Decisions {
		size += len(`{"clusterName":"","clusterNamespace":""},`) + len(d.Cluster) + len(d.Namespace)
	}
	return size
}

// RuleDecision is one cluster that a PlacementRule selects.
type RuleDecision struct {
	Cluster   string `json:"clusterName"`
	Namespace string `json:"clusterNamespace"`
}

// DecisionStatus is the status of a PlacementDecision.
type DecisionStatus struct {
	Decisions []Decision `json:"decisions"`
}

// Decision is one cluster that a Placement selects.
type Decision struct {
	Cluster string `json:"clusterName"`
	Reason  string `json:"reason"`
}

// Decided is the clusters that a PlacementRule or a PlacementDecision lists: sorted, each once, and to be read only.
type Decided []string

// Has reports whether the cluster is listed.
func (d Decided) Has(cluster string) bool {
	_, listed := slices.BinarySearch(d, cluster)
	return listed
}

// EachNotIn visits the clusters that the other lacks.
func (d Decided) EachNotIn(other Decided, visit func(cluster string)) {
	for _, cluster := range d {
		for len(other) > 0 && other[0] < cluster {
			other = other[1:]
		}
		if len(other) > 0 && other[0] == cluster {
			other = other[1:]
		} else {
			visit(cluster)
		}
	}
}

// DecidedBy returns the clusters that a PlacementRule or a PlacementDecision lists; none for nil.
func DecidedBy(o *kube.Object) Decided {
	if o == nil || o.Status == nil {
		return nil
	}
	return kube.Memo(o.Status, func() (clusters Decided) {
		if o.Kind == PlacementRule.Name {
			decisions := kube.As[RuleStatus](o.Status).Decisions
			clusters = slices.Grow(clusters, len(decisions))
			for _, d := range decisions {
				clusters = append(clusters, d.Cluster)
			}
		} else {
			for _, d := range kube.As[DecisionStatus](o.Status).Decisions {
				clusters = append(clusters, d.Cluster)
			}
		}
		slices.Sort(clusters)
		return slices.Compact(clusters)
	})
}
