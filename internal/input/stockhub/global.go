// Package stockhub is what a hub holds before anybody has configured it: the cluster sets of every
// hub, and the kinds and objects of ACM itself, which only a hub that manages itself shows to policies.
package stockhub

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

var (
	everyCluster = kube.Of(api.ClusterSetSpec{Selector: api.ClusterSetSelector{Type: "LabelSelector", LabelSelector: &metav1.LabelSelector{}}})
	bySetLabel   = kube.Of(api.ClusterSetSpec{Selector: api.ClusterSetSelector{Type: "ExclusiveClusterSetLabel"}})
	bindsGlobal  = kube.Of(api.ClusterSetBindingSpec{ClusterSet: api.GlobalClusterSet})
	placesAll    = kube.Of(api.PlacementSpec{
		ClusterSets: []string{api.GlobalClusterSet},
		Tolerations: []api.Toleration{{Key: api.Unreachable, Operator: "Equal"}, {Key: api.Unavailable, Operator: "Equal"}},
	})
)

// ClusterSets returns the sets global and default.
func ClusterSets() []*kube.Object {
	return []*kube.Object{
		api.ClusterSet.New("", api.GlobalClusterSet).WithSpec(everyCluster),
		api.ClusterSet.New("", api.DefaultClusterSet).WithSpec(bySetLabel),
	}
}

// GlobalPlacement returns what lies in api.GlobalNamespace: a binding of the set global, and a Placement of all its clusters.
func GlobalPlacement() []*kube.Object {
	return []*kube.Object{
		api.ClusterSetBinding.New(api.GlobalNamespace, api.GlobalClusterSet).WithSpec(bindsGlobal),
		api.Placement.New(api.GlobalNamespace, api.GlobalClusterSet).WithSpec(placesAll),
	}
}

// Common returns what every hub holds, in an order in which it can be created.
func Common() []*kube.Object {
	objects := append(ClusterSets(), api.Namespace.New("", api.GlobalNamespace))
	return append(objects, GlobalPlacement()...)
}
