package observe

import (
	"cmp"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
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
	if c.Kind.Is(api.Lease) {
		if w := o.fleet[cluster]; w != nil && c.Old != nil && c.New != nil && c.New.Name == api.ClusterLease {
			w.renewed, w.skewed = o.Now(), o.clock.Now().Sub(clock.Time(kube.As[api.LeaseSpec](c.New.Spec).RenewTime)).Abs() >= 5*time.Minute
		}
		return
	}
	o.measure(&o.onHub, cluster, c)
	switch c.Kind.ID {
	case api.Policy.ID:
		o.policyChange(c)
	case api.CGU.ID:
		o.upgradeChange(c)
	default:
		binding.Affected(o.hub, c, o.reconsider)
		if cluster != "" {
			o.lifeChange(cluster, c)
		}
	}
}

func (o *Observer) reconsider(root kube.Key, cluster string) {
	if cluster != "" {
		o.rebind[pair{root, cluster}] = true
	}
}

// sighting is what a version of an object says, in a form that can be compared with the last.
type sighting struct {
	state, reason, message string
	count                  int
	since                  history.Time
}

// track records a change if it alters what see makes of the object.
func (o *Observer) track(recordType history.Type, cluster string, c kube.Change, see func(*kube.Object) sighting) {
	var before, after sighting
	if c.Old != nil {
		before = see(c.Old)
	}
	if c.New != nil {
		after = see(c.New)
	}
	if before != after && (c.New != nil || recordType == history.Health) {
		o.emit(history.Record{
			Type: recordType, Cluster: cluster, Object: refOf(c.Latest()), State: after.state, Reason: after.reason, Message: after.message,
			Count: after.count, Since: after.since,
		})
	}
}

func (o *Observer) lifeChange(cluster string, c kube.Change) {
	switch c.Kind.ID {
	case api.Namespace.ID:
		o.arrival(cluster, c)
	case api.ManagedCluster.ID:
		o.arrival(cluster, c)
		o.track(history.Available, cluster, c, seeCondition(api.Available))
		o.track(history.ClockSync, cluster, c, func(cluster *kube.Object) sighting {
			if api.ConditionsOf(cluster).Get(api.ClockSynced).Status == api.False {
				return sighting{state: api.False}
			}
			return sighting{}
		})
		o.track(history.Done, cluster, c, func(cluster *kube.Object) (s sighting) {
			if _, done := cluster.Labels[api.ZTPDone]; done {
				s.state = history.Created
			}
			return s
		})
	case api.ClusterInstance.ID:
		o.arrival(cluster, c)
		o.track(history.Instance, cluster, c, seeInstance)
	case api.AgentClusterInstall.ID, api.ImageClusterInstall.ID:
		o.track(history.Install, cluster, c, seeInstall)
	case api.BareMetalHost.ID:
		o.track(history.Host, cluster, c, func(host *kube.Object) sighting {
			status := kube.As[api.HostStatus](host.Status)
			return sighting{state: string(status.Provisioning.State), reason: status.ErrorType, message: status.ErrorMessage, count: status.ErrorCount}
		})
	case api.Agent.ID:
		o.track(history.Discovery, cluster, c, func(*kube.Object) sighting { return sighting{state: history.Created} })
	case api.ClusterClaim.ID:
		o.claimChange(cluster, c)
	}
}

func (o *Observer) arrival(cluster string, c kube.Change) {
	w, record := o.fleet[cluster], history.Record{Type: history.Arrival, Cluster: cluster}
	if !w.arrived {
		w.arrived, record.State = true, history.Applied
		o.emit(record)
	}
	if !w.removing && !c.New.Live() {
		w.removing, record.State = true, history.Removing
		o.emit(record)
	}
	if key := (kube.Key{Name: cluster}); c.New == nil && o.hub.Get(api.Namespace, key) == nil && o.hub.Get(api.ManagedCluster, key) == nil {
		record.State = history.Gone
		o.emit(record)
	}
}

func seeCondition(conditionType string) func(*kube.Object) sighting {
	return func(o *kube.Object) sighting { return sighting{state: api.ConditionsOf(o).Get(conditionType).Status} }
}

func seeInstance(instance *kube.Object) (s sighting) {
	for _, condition := range kube.As[api.InstanceStatus](instance.Status).Conditions {
		switch {
		case condition.Status == api.True:
			s = sighting{state: api.True, reason: condition.Type}
		case condition.Type != "Provisioned":
			return sighting{state: api.False, reason: condition.Type, message: condition.Message}
		}
	}
	s.state = cmp.Or(s.state, history.Created)
	return s
}

func seeInstall(install *kube.Object) sighting {
	conditions := kube.As[api.InstallStatus](install.Status).Conditions
	completed := conditions.Get(api.Completed)
	switch {
	case completed.Status == api.True:
		return sighting{state: history.Complete, reason: completed.Reason}
	case conditions.IsTrue(api.Failed):
		return sighting{state: history.Failed, reason: completed.Reason, message: completed.Message}
	case completed.Status == "":
		return sighting{state: history.Created}
	}
	return sighting{state: history.Running, reason: completed.Reason}
}

func (o *Observer) claimChange(cluster string, c kube.Change) {
	claim := c.Latest()
	lifetime := history.TimeOf(api.Lifetime(claim, o.hub.Get(api.ClusterPool, api.PoolOf(claim))))
	if c.Old == nil {
		o.emit(history.Record{Type: history.Arrival, Cluster: cluster, State: history.Applied})
	} else if c.New == nil {
		o.emit(history.Record{Type: history.Claim, Cluster: cluster, Object: refOf(claim), State: history.Gone, Since: lifetime})
	}
	o.track(history.Claim, cluster, c, func(claim *kube.Object) sighting {
		pending := kube.As[api.ClaimStatus](claim.Status).Conditions.Get(api.ClaimPending)
		s := sighting{state: history.Created, reason: pending.Reason, since: lifetime}
		switch {
		case claim.Deleting():
			s.state = history.Removing
		case pending.Status == api.False:
			s.state = history.Served
		case kube.As[api.ClaimSpec](claim.Spec).Namespace != "":
			s.state = history.Assigned
		}
		return s
	})
}
