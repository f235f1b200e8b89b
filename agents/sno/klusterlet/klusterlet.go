// Package klusterlet models the agent that joins an SNO to the hub: it reports availability and claims,
// renews the lease, runs the add-ons, answers views and actions, and applies ManifestWorks.
package klusterlet

import (
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Agent runs on each SNO.
var Agent = reconcile.Agent{Name: "klusterlet", Start: start}

// checkPeriod is how often the klusterlet looks at its own API server.
const checkPeriod = time.Minute

type klusterlet struct {
	*reconcile.Env
	self kube.Key
	// lease names its Lease on the hub.
	lease    *kube.Object
	started  clock.Time
	checked  clock.Time
	renewAt  clock.Time
	renewals int64
	// period is that of the lease, as report last saw it; zero while the hub does not have the cluster as joined.
	period time.Duration
	// viewed spares an SNO with no view a search on every change.
	viewed bool
	// applied holds the works that it has applied, or tried to, since it started.
	applied map[kube.Key]application
	// requests are by add-on, and "" for its own.
	requests map[string]request
	csrsMade int64
}

func start(env *reconcile.Env) []reconcile.Controller {
	k := &klusterlet{Env: env, self: kube.Key{Name: env.Cluster}, lease: api.Lease.New(env.Cluster, api.ClusterLease), started: env.Now()}
	cluster := reconcile.Self(api.ManagedCluster).Hub()
	joining := []reconcile.Watch{cluster}
	works := []reconcile.Watch{reconcile.Self(api.ManifestWork).Hub().Where(reconcile.NotStatus), {Keys: k.worksOf}}
	var full []reconcile.Controller
	if env.FullFootprint {
		joining = append(joining, k.toSelf(api.Secret, isCredential))
		works = append(works, reconcile.Watch{Kind: api.Secret, Keys: k.eachWork})
		full = []reconcile.Controller{k.certificateController(), k.infoController()}
	}
	return append(full, []reconcile.Controller{
		{Reconcile: k.report, Watches: joining},
		{Reconcile: k.renew, Routine: true, Watches: joining},
		{Reconcile: k.runAddOn, Watches: k.addOnWatches()},
		{Reconcile: reconcile.Once(k.makeClaims), Watches: k.claimWatches()},
		{Reconcile: reconcile.Once(k.describe), Watches: k.describeWatches()},
		{Hop: timing.View, Reconcile: k.answerView, Watches: []reconcile.Watch{
			reconcile.Self(api.View).Hub().Where(reconcile.NotStatus), {Keys: k.viewsOf},
		}},
		{Hop: timing.View, Reconcile: reconcile.Once(k.act), Watches: []reconcile.Watch{reconcile.Self(api.Action).Hub()}},
		{Hop: timing.Work, Reconcile: k.syncWork, Watches: works},
	}...)
}

// report joins the hub, and afterwards puts Available right at the next check.
func (k *klusterlet) report(kube.Key) (time.Duration, error) {
	cluster := k.Hub.Get(api.ManagedCluster, k.self)
	conditions := api.ConditionsOf(cluster)
	if k.period = 0; conditions.IsTrue(api.Joined) {
		k.period = api.LeasePeriod(cluster)
	}
	if !cluster.Live() || conditions.Get(api.ClockSynced).Status == api.False || conditions.IsTrue(api.Available) {
		return 0, nil
	}
	accepted := conditions.IsTrue(api.HubAccepted) || conditions.IsTrue(api.Joined)
	if !accepted || !k.certified("") {
		return 0, nil
	}
	if !conditions.IsTrue(api.Joined) {
		if left := k.Left(k.started.Add(k.Takes(timing.Join))); left > 0 {
			return left, nil
		}
		// The first renewal comes first, or the hub would find the lease expired at once.
		if err := k.writeLease(api.LeasePeriod(cluster)); err != nil {
			return checkPeriod / 6, nil //nolint:nilerr // the agent polls; it does not back off
		}
	} else if k.checked != 0 {
		if left := k.Wait(k.self, "check", k.Left(k.checked.Tick(checkPeriod, k.Now()))); left > 0 {
			return left, nil
		}
	}
	k.checked = k.Now()
	status := kube.Edit(k.described(cluster), func(s *api.ClusterStatus) {
		s.Conditions = conditions.
			Set(k.Now(), api.Joined, api.True, api.Joined, "Managed cluster joined").
			Set(k.Now(), api.Available, api.True, "ManagedClusterAvailable", "Managed cluster is available")
	})
	if _, err := k.Hub.SetStatus(cluster, status); err != nil {
		return time.Second, nil //nolint:nilerr // likewise
	}
	if k.FullFootprint {
		api.RecordOfCluster(k.Hub, k.Stamp(), cluster, "Available", "The cluster is available.")
	}
	return 0, nil
}

// renew keeps the lease. A failed renewal waits for the next one, as the real agent's does.
func (k *klusterlet) renew(kube.Key) (time.Duration, error) {
	if k.period == 0 || !k.certified("") {
		return 0, nil
	}
	if k.renewAt <= k.Now() {
		_ = k.writeLease(k.period)
	}
	return max(k.Left(k.renewAt), time.Millisecond), nil
}

func (k *klusterlet) writeLease(period time.Duration) error {
	k.renewals++
	k.renewAt = k.Now().Add(k.Draws.For("lease").Nth(k.renewals).Between(period, period+period/4).Truncate(time.Second))
	lease, err := k.Hub.Do(kube.Request{Verb: kube.Get, Kind: api.Lease, Object: k.lease})
	if err != nil {
		return err
	}
	renewed := api.LeaseSpec{HolderIdentity: api.ClusterLease, RenewTime: clock.Micro(k.Now().Add(k.World.Skew(k.Cluster)))}
	return reconcile.Err(k.Hub.Do(kube.Request{Verb: kube.Update, Kind: api.Lease, Object: lease.WithSpec(kube.Of(renewed))}))
}
