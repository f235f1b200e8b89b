package klusterlet

import (
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

func (k *klusterlet) eachAddOn(_ kube.Change, add func(kube.Key)) {
	for _, addOn := range k.Hub.List(api.AddOn, k.Cluster) {
		add(addOn.Key())
	}
}

func (k *klusterlet) addOnWatches() []reconcile.Watch {
	watches := []reconcile.Watch{reconcile.Self(api.AddOn).Hub(), {Kind: api.ManagedCluster, OnHub: true, Keys: k.eachAddOn}}
	if k.FullFootprint {
		watches = append(watches, reconcile.Watch{Kind: api.ManifestWork, OnHub: true, Keys: k.eachAddOn})
	}
	return watches
}

// runAddOn deploys an add-on. The policy agents start once the cluster's namespace exists on the SNO.
func (k *klusterlet) runAddOn(key kube.Key) (time.Duration, error) {
	addOn, cluster := k.Hub.Get(api.AddOn, key), k.Hub.Get(api.ManagedCluster, k.self)
	conditions := api.ConditionsOf(addOn)
	if !addOn.Live() || !api.ConditionsOf(cluster).IsTrue(api.Available) || conditions.IsTrue("Available") {
		return 0, nil
	}
	left := k.Wait(key, "deploy", k.Takes(timing.AddOn, key.Name))
	if left > 0 || !k.canRun(addOn) {
		if !k.FullFootprint {
			return left, nil
		}
		conditions = conditions.Set(k.Now(), "Available", api.Unknown, "ManagedClusterAddOnLeaseNotFound", "The status of "+key.Name+" add-on is unknown.")
		return left, reconcile.Err(api.SetConditions(k.Hub, addOn, conditions))
	}
	if key.Name == api.FrameworkAddOn {
		if err := k.API.Ensure(api.Namespace.New("", k.Cluster)); err != nil {
			return 0, err
		}
	}
	conditions = conditions.Set(k.Now(), "Available", api.True, "ManagedClusterAddOnLeaseUpdated", key.Name+" add-on is available.")
	return 0, reconcile.Err(api.SetConditions(k.Hub, addOn, conditions))
}

// canRun reports whether an add-on has its manifests, and the certificate that it wants.
func (k *klusterlet) canRun(addOn *kube.Object) bool {
	if !k.FullFootprint {
		return true
	}
	_, registered := api.RegisteredSubject(addOn)
	deployed := slices.ContainsFunc(k.Hub.List(api.ManifestWork, k.Cluster), func(work *kube.Object) bool {
		return work.Labels[api.AddOnNameLabel] == addOn.Name && api.ConditionsOf(work).IsTrue(api.WorkAvailable)
	})
	return deployed && (!registered || k.certified(addOn.Name))
}
