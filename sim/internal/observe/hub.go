package observe

import (
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// HubChange records a change on the hub.
func (o *Observer) HubChange(c kube.Change) {
	if c.Kind.Is(api.Event) {
		return
	}
	cluster := o.ClusterOf(c.Latest())
	o.mu.Lock()
	defer o.mu.Unlock()
	o.lastHubChange = o.Now()
	if c.Kind.Is(api.Lease) {
		o.leaseChange(cluster, c)
		return
	}
	c = o.withWriter("", c)
	o.learnForLogs(c)
	o.measure(&o.onHub, cluster, c)
	switch c.Kind.ID {
	case api.Policy.ID:
		o.policyChange(c)
	case api.CGU.ID:
		o.cguChange(c)
	case api.GroupUpgrade.ID:
		o.groupUpgradeChange(c)
	default:
		o.follower.Affected(o.hub, c, o.reconsider)
		o.inputRevised(cluster, c)
		if cluster != "" {
			o.lifeChange(cluster, c)
			o.switchChange(cluster, c)
		}
	}
}

// HubSilent records that the hub did not answer a request at the end of the run.
func (o *Observer) HubSilent() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.emit("", &history.Silence{LastChange: o.lastHubChange})
}

// leaseChange keeps only the last renewal: they are most of what a hub hears.
func (o *Observer) leaseChange(cluster string, c kube.Change) {
	w := o.fleet[cluster]
	if w == nil || c.Old == nil || c.New == nil || c.New.Name != api.ClusterLease {
		return
	}
	stamped := clock.Time(kube.As[api.LeaseSpec](c.New.Spec).RenewTime)
	w.lease.Renewed = o.Now()
	w.lease.Skew = history.TimeOf(o.clock.Now().Add(o.LeaseOffset()).Sub(stamped).Abs())
}

func (o *Observer) reconsider(root kube.Key, cluster string) {
	if cluster != "" {
		o.rebind[pair{root, cluster}] = true
	}
}
