package observe

import (
	"reflect"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

func (o *Observer) groupUpgradeChange(c kube.Change) {
	record := seeGroupUpgrade(c.New)
	if !o.isOurs(c.Latest()) || c.Old != nil && reflect.DeepEqual(record, seeGroupUpgrade(c.Old)) {
		return
	}
	record.Object = history.RefOf(c.Latest())
	record.Selected = o.selectedBy(&api.CGUSpec{ClusterLabelSelectors: kube.As[api.GroupUpgradeSpec](c.Latest().Spec).Selectors})
	o.emit("", record)
}

func seeGroupUpgrade(group *kube.Object) *history.GroupUpgrade {
	if group == nil {
		return &history.GroupUpgrade{State: history.Gone}
	}
	spec := kube.As[api.GroupUpgradeSpec](group.Spec)
	record := &history.GroupUpgrade{State: history.Created, Seed: kube.As[api.ImageUpgradeSpec](spec.IBU).Seed.Version}
	for i, step := range spec.Plan {
		seen := history.GroupStep{CGU: step.CGUName(group.Name, i)}
		for _, action := range step.Actions {
			seen.Actions = append(seen.Actions, string(action))
		}
		record.Steps = append(record.Steps, seen)
	}
	switch kube.As[api.GroupUpgradeStatus](group.Status).Conditions.Get(api.Progressing).Status {
	case api.True:
		record.State = history.Running
	case api.False:
		record.State = history.Complete
	}
	return record
}

// groupOf returns the group upgrade that made a CGU, or nil.
func (o *Observer) groupOf(cgu *kube.Object) *kube.Object {
	return o.hub.Get(api.GroupUpgrade, kube.Key{Namespace: cgu.Namespace, Name: cgu.Labels[api.GroupUpgradeLabel]})
}

// selectedBy returns the clusters that a CGU names, and those that its selectors take now.
func (o *Observer) selectedBy(spec *api.CGUSpec) []string {
	names := slices.Clone(spec.Clusters)
	if selectors, _ := spec.Selectors(); selectors != nil { // one that is not valid takes none
		for _, cluster := range o.hub.List(api.ManagedCluster, "") {
			if selectors.Match(cluster) {
				names = append(names, cluster.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
