// Package registration models the hub's side of a ManagedCluster: accepting it, watching its
// lease, importing it, giving it add-ons, and labelling it with what it turns out to be.
package registration

import (
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Agent accepts clusters, and marks and taints those whose lease has lapsed.
var Agent = reconcile.Agent{Name: "registration", Start: start}

const (
	finalizer    = api.ClusterGroup + "/api-resource-cleanup"
	gracePeriods = 5
)

type registrar struct {
	*reconcile.Env
	// offset holds how far each cluster's latest renewal was off the hub's clock.
	offset map[string]time.Duration
}

func start(env *reconcile.Env) []reconcile.Controller {
	r := &registrar{env, map[string]time.Duration{}}
	return withFootprint(env, rightsControllers, reconcile.Controller{Reconcile: r.reconcile, Routine: true, Watches: []reconcile.Watch{
		reconcile.Self(api.ManagedCluster), {Kind: api.Lease, Keys: r.renewed},
	}})
}

// withFootprint puts the controllers that only the full footprint has before an agent's others, so that a cluster's objects precede its conditions.
func withFootprint(env *reconcile.Env, full func(*reconcile.Env) []reconcile.Controller, always ...reconcile.Controller) []reconcile.Controller {
	if !env.FullFootprint {
		return always
	}
	return append(full(env), always...)
}

func renewTime(lease *kube.Object) clock.Time {
	return clock.Time(kube.As[api.LeaseSpec](lease.Spec).RenewTime)
}

// renewed wakes the controller only when a renewal tells something new about the cluster's clock.
// A lapse needs no wake-up: a timer looks for it.
func (r *registrar) renewed(c kube.Change, add func(kube.Key)) {
	key := kube.Key{Name: c.Latest().Namespace}
	if c.New == nil {
		add(key)
	}
	if c.Old == nil || c.New == nil || c.New.Name != api.ClusterLease {
		return
	}
	offset := r.Now().Sub(renewTime(c.New)).Abs()
	if before, known := r.offset[key.Name]; !known || (offset-before).Abs() >= time.Minute || offset >= time.Minute {
		r.offset[key.Name] = offset
		add(key)
	}
}

func (r *registrar) reconcile(key kube.Key) (time.Duration, error) {
	cluster := r.API.Get(api.ManagedCluster, key)
	if !cluster.Live() {
		if delete(r.offset, key.Name); cluster == nil {
			return 0, nil
		}
		if err := r.API.Delete(r.API.List(api.AddOn, key.Name)...); err != nil {
			return 0, err
		}
		return 0, r.API.RemoveFinalizer(cluster, finalizer)
	}
	if !kube.As[api.ClusterSpec](cluster.Spec).HubAcceptsClient {
		return 0, reconcile.Err(r.API.Save(cluster, r.defaulted(cluster)))
	}
	lease, err := r.ensureLease(key.Name)
	if err != nil {
		return 0, err
	}
	grace := gracePeriods * api.LeasePeriod(cluster)
	conditions := api.ConditionsOf(cluster).Set(r.Now(), api.HubAccepted, api.True, "HubClusterAdminAccepted", "Accepted by hub cluster admin")
	left, err := r.leaseLeft(cluster, lease, grace)
	if err != nil {
		return 0, err
	}
	if left == 0 {
		conditions = conditions.Set(r.Now(), api.Available, api.Unknown, "ManagedClusterLeaseUpdateStopped", "Registration agent stopped updating its lease.")
	}
	if offset, known := r.offset[key.Name]; known && r.Release.ClockSync && offset < grace {
		conditions = conditions.Set(r.Now(), api.ClockSynced, api.True, "ManagedClusterClockSynced", "The clock of the managed cluster is synced with the hub.")
	} else if known && r.Release.ClockSync {
		conditions = conditions.Set(r.Now(), api.ClockSynced, api.False, "ManagedClusterClockOutOfSync", "The clock of hub and agent is out of sync.")
	}
	lapses := left == 0 && api.ConditionsOf(cluster).Get(api.Available).Status != api.Unknown
	if cluster, err = api.SetConditions(r.API, cluster, conditions); err != nil {
		return 0, err
	}
	if lapses && r.FullFootprint {
		api.RecordOfCluster(r.API, r.Stamp(), cluster, "AvailableUnknown", "The cluster's agent has stopped renewing its lease.")
	}
	return left, reconcile.Err(r.API.Save(cluster, r.decorated(cluster)))
}

// leaseLeft returns for how long a lease still holds. Before it lets an Available cluster's lapse, it asks the server: after
// an outage the cache catches up by the wall clock, which on a faster one can take longer than a lease lasts.
func (r *registrar) leaseLeft(cluster, lease *kube.Object, grace time.Duration) (time.Duration, error) {
	left := r.Left(renewTime(lease).Add(grace))
	if left == 0 && api.ConditionsOf(cluster).IsTrue(api.Available) {
		stored, err := r.API.Do(kube.Request{Verb: kube.Get, Kind: api.Lease, Object: lease})
		if err != nil {
			return 0, err
		}
		left = r.Left(renewTime(stored).Add(grace))
	}
	return min(grace, left), nil
}

func (r *registrar) ensureLease(cluster string) (*kube.Object, error) {
	if lease := r.API.Get(api.Lease, kube.Key{Namespace: cluster, Name: api.ClusterLease}); lease != nil {
		return lease, nil
	}
	lease := api.Lease.New(cluster, api.ClusterLease).WithSpec(kube.Of(api.LeaseSpec{HolderIdentity: api.ClusterLease, RenewTime: clock.Micro(r.Now())}))
	lease.Labels = map[string]string{api.OfClusterLabel: cluster}
	return lease, r.API.Ensure(api.Namespace.New("", cluster), lease)
}
