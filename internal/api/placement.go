package api

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Names of placement.
const (
	PlacementLabel         = ClusterGroup + "/placement"
	ClusterSetLabel        = ClusterGroup + "/clusterset"
	DefaultClusterSet      = "default"
	PlacementSatisfied     = "PlacementSatisfied"
	PlacementMisconfigured = "PlacementMisconfigured"
	NoIntersection         = "NoIntersection"
	AllSetsEmpty           = "AllManagedClusterSetsEmpty"
	NoSetBindings          = "NoManagedClusterSetBindings"
)

// PlacementSpec is the spec of a Placement.
type PlacementSpec struct {
	ClusterSets      []string          `json:"clusterSets,omitempty"`
	NumberOfClusters *int              `json:"numberOfClusters,omitempty"`
	Predicates       []Predicate       `json:"predicates,omitempty"`
	Tolerations      []Toleration      `json:"tolerations,omitempty"`
	Prioritizers     PrioritizerPolicy `json:"prioritizerPolicy,omitzero"`
	Strategy         DecisionStrategy  `json:"decisionStrategy,omitzero"`
}

// Predicate is one of a Placement's alternatives.
type Predicate struct {
	Required ClusterSelector `json:"requiredClusterSelector"`
}

// ClusterSelector picks the clusters for which all its parts hold.
type ClusterSelector struct {
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
	ClaimSelector struct {
		MatchExpressions []metav1.LabelSelectorRequirement `json:"matchExpressions,omitempty"`
	} `json:"claimSelector,omitzero"`
	CELSelector struct {
		Expressions []string `json:"celExpressions,omitempty"`
	} `json:"celSelector,omitzero"`
}

// PrioritizerPolicy ranks the clusters among which numberOfClusters picks.
type PrioritizerPolicy struct {
	Mode           string `json:"mode,omitempty"`
	Configurations []struct {
		Coordinate *ScoreCoordinate `json:"scoreCoordinate,omitempty"`
		Weight     *int             `json:"weight,omitempty"`
	} `json:"configurations,omitempty"`
}

// ScoreCoordinate names a built-in prioritizer, or a score that an add-on publishes.
type ScoreCoordinate struct {
	Type    string `json:"type,omitempty"`
	BuiltIn string `json:"builtIn,omitempty"`
	AddOn   *struct {
		ResourceName string `json:"resourceName"`
		ScoreName    string `json:"scoreName"`
	} `json:"addOn,omitempty"`
}

// DecisionStrategy divides a Placement's clusters into groups.
type DecisionStrategy struct {
	Groups struct {
		Named []struct {
			Name     string          `json:"groupName"`
			Selector ClusterSelector `json:"groupClusterSelector"`
		} `json:"decisionGroups,omitempty"`
		Size *intstr.IntOrString `json:"clustersPerDecisionGroup,omitempty"`
	} `json:"groupStrategy,omitzero"`
}

// Toleration lets a Placement keep a tainted cluster.
type Toleration struct {
	Key      string `json:"key,omitempty"`
	Operator string `json:"operator,omitempty"`
	Value    string `json:"value,omitempty"`
	Effect   string `json:"effect,omitempty"`
	Seconds  *int   `json:"tolerationSeconds,omitempty"`
}

// PlacementStatus is the status of a Placement.
type PlacementStatus struct {
	Selected   int             `json:"numberOfSelectedClusters"`
	Groups     []DecisionGroup `json:"decisionGroups,omitempty"`
	Conditions Conditions      `json:"conditions,omitempty"`
}

// DecisionGroup names the PlacementDecisions of one group.
type DecisionGroup struct {
	Index     int      `json:"decisionGroupIndex"`
	Name      string   `json:"decisionGroupName"`
	Decisions []string `json:"decisions"`
	Clusters  int      `json:"clusterCount"`
}

// ClusterSetSpec is the spec of a ManagedClusterSet.
type ClusterSetSpec struct {
	Selector ClusterSetSelector `json:"clusterSelector"`
}

// ClusterSetSelector picks a set's members; by default, by the clusterset label.
type ClusterSetSelector struct {
	Type          string                `json:"selectorType,omitempty"`
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
}

// ClusterSetBindingSpec is the spec of a ManagedClusterSetBinding.
type ClusterSetBindingSpec struct {
	ClusterSet string `json:"clusterSet"`
}
