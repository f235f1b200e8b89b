// Package registration models the hub's side of a ManagedCluster: accepting it, watching its
// lease, importing it, and giving it add-ons.
package registration

import (
	"slices"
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
	unreachable  = api.ClusterGroup + "/unreachable"
	unavailable  = api.ClusterGroup + "/unavailable"
	gracePeriods = 5
)

type registrar struct {
	*reconcile.Env
	// offset holds how far each cluster's latest renewal was off the hub's clock.
	offset map[string]time.Duration
}

func start(env *reconcile.Env) []reconcile.Controller {
	r := &registrar{env, map[string]time.Duration{}}
	return []reconcile.Controller{{Reconcile: r.reconcile, Watches: []reconcile.Watch{
		reconcile.Self(api.ManagedCluster), {Kind: api.Lease, Keys: r.renewed},
	}}}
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
		return 0, nil
	}
	lease, err := r.ensureLease(key.Name)
	if err != nil {
		return 0, err
	}
	grace := gracePeriods * api.LeasePeriod(cluster)
	conditions := api.ConditionsOf(cluster).Set(r.Now(), "HubAcceptedManagedCluster", api.True, "HubClusterAdminAccepted", "Accepted by hub cluster admin")
	left := min(grace, r.Left(renewTime(lease).Add(grace)))
	if left == 0 {
		conditions = conditions.Set(r.Now(), api.Available, api.Unknown, "ManagedClusterLeaseUpdateStopped", "Registration agent stopped updating its lease.")
	}
	if offset, known := r.offset[key.Name]; known && r.Release.ClockSync && offset < grace {
		conditions = conditions.Set(r.Now(), api.ClockSynced, api.True, "ManagedClusterClockSynced", "The clock of the managed cluster is synced with the hub.")
	} else if known && r.Release.ClockSync {
		conditions = conditions.Set(r.Now(), api.ClockSynced, api.False, "ManagedClusterClockOutOfSync", "The clock of hub and agent is out of sync.")
	}
	if cluster, err = api.SetConditions(r.API, cluster, conditions); err != nil {
		return 0, err
	}
	return left, reconcile.Err(r.API.Save(cluster, r.decorated(cluster)))
}

func (r *registrar) ensureLease(cluster string) (*kube.Object, error) {
	if lease := r.API.Get(api.Lease, kube.Key{Namespace: cluster, Name: api.ClusterLease}); lease != nil {
		return lease, nil
	}
	lease := api.Lease.New(cluster, api.ClusterLease).WithSpec(kube.Of(api.LeaseSpec{HolderIdentity: api.ClusterLease, RenewTime: clock.Micro(r.Now())}))
	lease.Labels = map[string]string{"open-cluster-management.io/cluster-name": cluster}
	return lease, r.API.Ensure(api.Namespace.New("", cluster), lease)
}

// decorated returns the cluster with its finalizer, the labels that every cluster has, and its taints.
func (r *registrar) decorated(cluster *kube.Object) *kube.Object {
	next := cluster.Copy()
	if !slices.Contains(next.Finalizers, finalizer) {
		next.Finalizers = append(slices.Clip(next.Finalizers), finalizer)
		next.Labels = kube.Union(map[string]string{"name": cluster.Name, "clusterID": r.Draws.For("id", cluster.Name).UUID()}, next.Labels)
		next.Annotations = kube.With(next.Annotations, "open-cluster-management/created-via", "other")
	}
	wanted := map[string]string{api.True: "", api.False: unavailable, api.Unknown: unreachable, "": unreachable}[api.ConditionsOf(cluster).Get(api.Available).Status]
	next.Spec = kube.Edit(cluster.Spec, func(s *api.ClusterSpec) {
		s.Taints = slices.DeleteFunc(slices.Clone(s.Taints), func(t api.Taint) bool { return t.Key != wanted && (t.Key == unreachable || t.Key == unavailable) })
		if wanted != "" && !slices.ContainsFunc(s.Taints, func(t api.Taint) bool { return t.Key == wanted }) {
			s.Taints = append(s.Taints, api.Taint{Key: wanted, Effect: "NoSelect", TimeAdded: r.Now()})
		}
	})
	return next
}
