package observe

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// switchChange records a cluster's being turned away, or its policy add-ons' being turned off, after it joined.
func (o *Observer) switchChange(cluster string, c kube.Change) {
	if c.Old == nil || c.New == nil || c.Old.Generation == c.New.Generation {
		return
	}
	field, isOn := switchOf(c.Kind)
	if field == "" || !isOn(c.Old) || isOn(c.New) {
		return
	}
	if api.ConditionsOf(o.hub.Get(api.ManagedCluster, kube.Key{Name: cluster})).IsTrue(api.Joined) {
		o.emit(cluster, &history.SwitchedOff{Object: history.RefOf(c.New), Field: field})
	}
}

func switchOf(kind *kube.Kind) (field string, isOn func(*kube.Object) bool) {
	switch kind.ID {
	case api.ManagedCluster.ID:
		return "spec.hubAcceptsClient", func(o *kube.Object) bool { return kube.As[api.ClusterSpec](o.Spec).HubAcceptsClient }
	case api.KlusterletAddonConfig.ID:
		return "spec.policyController.enabled", func(o *kube.Object) bool { return kube.As[api.AddonConfigSpec](o.Spec).PolicyController.Enabled }
	}
	return "", nil
}
