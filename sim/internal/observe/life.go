package observe

import (
	"cmp"
	"fmt"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// altered returns what see makes of the new object, and whether it made something else of the old.
func altered[Fact comparable](c kube.Change, see func(*kube.Object) Fact) (after Fact, differs bool) {
	var before Fact
	if c.Old != nil {
		before = see(c.Old)
	}
	if c.New != nil {
		after = see(c.New)
	}
	return after, before != after
}

func (o *Observer) lifeChange(cluster string, c kube.Change) {
	switch c.Kind.ID {
	case api.Namespace.ID, api.ManagedCluster.ID, api.ClusterInstance.ID:
		o.arrival(cluster, c)
	case api.ClusterClaim.ID:
		o.claimChange(cluster, c)
	}
	if c.New == nil {
		return
	}
	object := history.RefOf(c.New)
	switch c.Kind.ID {
	case api.ManagedCluster.ID:
		o.managedClusterChange(cluster, c)
	case api.ClusterInstance.ID:
		if instance, differs := altered(c, seeInstance); differs {
			instance.Object = object
			o.emit(cluster, new(instance))
		}
	case api.AgentClusterInstall.ID, api.ImageClusterInstall.ID:
		if install, differs := altered(c, seeInstall); differs {
			install.Object = object
			o.emit(cluster, new(install))
		}
	case api.BareMetalHost.ID:
		if host, differs := altered(c, seeHost); differs {
			host.Object = object
			host.ExternallyProvisioned = fmt.Sprint(cmp.Or(kube.At(c.New.Spec.Tree(), "externallyProvisioned"), any(history.Absent)))
			o.emit(cluster, new(host))
		}
	case api.CSR.ID:
		o.certificateChange(cluster, c)
	case api.Agent.ID:
		if c.Old == nil {
			o.emit(cluster, &history.Discovery{State: history.Created, Object: object})
		}
	}
}

func (o *Observer) arrival(cluster string, c kube.Change) {
	w, key := o.fleet[cluster], kube.Key{Name: cluster}
	if !w.arrived {
		w.arrived = true
		o.emit(cluster, &history.Arrival{State: history.Applied})
	}
	if !w.removing && !c.New.Live() {
		w.removing = true
		o.emit(cluster, &history.Arrival{State: history.Removing})
	}
	if c.New == nil && o.hub.Get(api.Namespace, key) == nil && o.hub.Get(api.ManagedCluster, key) == nil {
		o.emit(cluster, &history.Arrival{State: history.Gone})
	}
}

func (o *Observer) managedClusterChange(cluster string, c kube.Change) {
	object := history.RefOf(c.New)
	if status, differs := altered(c, seeAvailable); differs {
		o.emit(cluster, &history.Available{Status: status, Object: object})
	}
	if status, differs := altered(c, seeClock); differs {
		o.emit(cluster, &history.ClockSync{Status: status, Object: object})
	}
	if state, differs := altered(c, seeDone); differs {
		o.emit(cluster, &history.Done{State: state, Object: object})
	}
}

func seeAvailable(cluster *kube.Object) string {
	return api.ConditionsOf(cluster).Get(api.Available).Status
}

func seeClock(cluster *kube.Object) string {
	if api.ConditionsOf(cluster).Get(api.ClockSynced).Status == api.False {
		return api.False
	}
	return ""
}

func seeDone(cluster *kube.Object) string {
	if _, done := cluster.Labels[api.ZTPDone]; done {
		return history.Created
	}
	return ""
}

func seeInstance(instance *kube.Object) history.Instance {
	seen := history.Instance{Status: history.Created}
	for _, condition := range kube.As[api.InstanceStatus](instance.Status).Conditions {
		switch {
		case condition.Status == api.True:
			seen = history.Instance{Status: api.True, Condition: condition.Type}
		case condition.Type != "Provisioned":
			return history.Instance{Status: api.False, Condition: condition.Type, Message: condition.Message}
		}
	}
	return seen
}

func seeInstall(install *kube.Object) history.Install {
	conditions := kube.As[api.InstallStatus](install.Status).Conditions
	completed := conditions.Get(api.Completed)
	switch {
	case completed.Status == api.True:
		return history.Install{State: history.Complete, Reason: completed.Reason}
	case conditions.IsTrue(api.Failed):
		return history.Install{State: history.Failed, Reason: completed.Reason, Message: completed.Message}
	case completed.Status == "":
		return history.Install{State: history.Created}
	}
	return history.Install{State: history.Running, Reason: completed.Reason}
}

func seeHost(host *kube.Object) history.Host {
	status := kube.As[api.HostStatus](host.Status)
	return history.Host{State: string(status.Provisioning.State), ErrorType: status.ErrorType, ErrorMessage: status.ErrorMessage, ErrorCount: status.ErrorCount}
}

func (o *Observer) claimChange(cluster string, c kube.Change) {
	if c.Old == nil {
		o.emit(cluster, &history.Arrival{State: history.Applied})
	}
	claim, differs := altered(c, seeClaim)
	if !differs {
		return
	}
	latest := c.Latest()
	claim.State = cmp.Or(claim.State, history.Gone)
	claim.Object = history.RefOf(latest)
	claim.Lifetime = history.TimeOf(api.Lifetime(latest, o.hub.Get(api.ClusterPool, api.PoolOf(latest))))
	o.emit(cluster, &claim)
}

func seeClaim(claim *kube.Object) history.Claim {
	pending := kube.As[api.ClaimStatus](claim.Status).Conditions.Get(api.ClaimPending)
	seen := history.Claim{State: history.Created, Reason: pending.Reason}
	switch {
	case claim.Deleting():
		seen.State = history.Removing
	case pending.Status == api.False:
		seen.State = history.Served
	case kube.As[api.ClaimSpec](claim.Spec).Namespace != "":
		seen.State = history.Assigned
	}
	return seen
}
