// Package talm models the Topology Aware Lifecycle Manager: it gives each new cluster a
// ClusterGroupUpgrade (CGU), and works a CGU off by enforcing its inform policies one after another,
// or by rolling out ManifestWorks. It turns an ImageBasedGroupUpgrade into CGUs of the second sort.
package talm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Agent runs on the hub.
var Agent = reconcile.Agent{Name: api.TALM, Start: start}

// How soon a CGU is looked at again.
const (
	soon, later, atLeisure = 30 * time.Second, time.Minute, 5 * time.Minute
	atOnce                 = time.Millisecond
)

type manager struct {
	*reconcile.Env
	assumed map[string]bool         // what it has said
	stepped map[kube.Key]clock.Time // when a CGU's pre-caching or backup last took a step
	lists   map[string][]api.Ref    // the lists of Subscriptions that it has read, which CGUs have in common
}

func start(env *reconcile.Env) []reconcile.Controller {
	m := manager{env, map[string]bool{}, map[kube.Key]clock.Time{}, map[string][]api.Ref{}}
	upgrades := reconcile.Controller{Hop: timing.TALM, Workers: 5, Cost: 100 * time.Millisecond, Reconcile: m.reconcile}
	upgrades.Watches = []reconcile.Watch{reconcile.Self(api.CGU).Where(reconcile.NotStatus), {Kind: api.Policy, Keys: m.upgradesOf}}
	if env.Release.OneCGUWorker {
		upgrades.Workers = 1
	}
	if !env.Release.ViewsUnwatched {
		upgrades.Watches = append(upgrades.Watches, reconcile.Mapped(api.View, upgradeOf).Where(func(c kube.Change) bool { return !reconcile.NotStatus(c) }))
	}
	clusters := reconcile.Controller{
		Hop: timing.TALM, Reconcile: m.watchCluster, Initial: []kube.Key{{}},
		Watches: []reconcile.Watch{
			reconcile.Self(api.ManagedCluster).Where(m.mayNeedUpgrade),
			reconcile.Mapped(api.CGU, func(o *kube.Object) kube.Key { return kube.Key{Name: o.Name} }).Where(reconcile.Deleted),
		},
	}
	if !env.Release.WorkRollouts {
		return []reconcile.Controller{upgrades, clusters}
	}
	upgrades.Watches = append(upgrades.Watches, reconcile.Mapped(api.ManifestWork, upgradeOf).Where(doneOrGone))
	return []reconcile.Controller{upgrades, clusters, m.groupUpgrades()}
}

func isDone(cluster *kube.Object) bool {
	_, done := cluster.Labels[api.ZTPDone]
	return done
}

func isAvailable(cluster *kube.Object) bool { return api.ConditionsOf(cluster).IsTrue(api.Available) }

func (m manager) mayNeedUpgrade(c kube.Change) bool {
	switch {
	case c.New == nil:
		return false
	case c.Old == nil, isDone(c.Old) && !isDone(c.New):
		return true
	}
	return !m.Release.PollAvailable && isAvailable(c.New) && !isAvailable(c.Old)
}

// watchCluster makes a cluster's automatic CGU. The empty key makes their namespace.
func (m manager) watchCluster(key kube.Key) (time.Duration, error) {
	if key.Name == "" {
		return 0, m.API.Ensure(api.Namespace.New("", api.ZTPNamespace))
	}
	cluster := m.API.Get(api.ManagedCluster, key)
	if !cluster.Live() || isDone(cluster) || m.API.Get(api.CGU, kube.Key{Namespace: api.ZTPNamespace, Name: key.Name}) != nil {
		return 0, nil
	}
	if !isAvailable(cluster) {
		if m.Release.PollAvailable {
			return atLeisure, nil
		}
		return 0, nil
	}
	policies, err := m.wavedPolicies(key.Name)
	if err != nil || len(policies) == 0 && !m.Release.EmptyUpgrade {
		return 0, err
	}
	enable := true
	spec := api.CGUSpec{
		Enable: &enable, Clusters: []string{key.Name}, ManagedPolicies: policies, Strategy: api.RemediationStrategy{MaxConcurrency: 1, Timeout: api.DefaultTimeout},
		Actions: api.CGUActions{
			BeforeEnable:    api.ClusterActions{AddLabels: map[string]string{api.ZTPRunning: ""}},
			AfterCompletion: api.ClusterActions{AddLabels: map[string]string{api.ZTPDone: ""}, RemoveLabels: []string{api.ZTPRunning}},
		},
	}
	if m.Release.DeleteClusterLabels {
		after := &spec.Actions.AfterCompletion
		after.RemoveLabels, after.DeleteLabels = nil, map[string]string{api.ZTPRunning: ""}
	}
	return 0, m.API.Ensure(api.CGU.New(api.ZTPNamespace, key.Name).OwnedBy(cluster).WithSpec(kube.Of(spec)))
}

// replicas returns the replicas in a cluster's namespace, less those of TALM's own copies.
func (m manager) replicas(cluster string) []*kube.Object {
	return slices.DeleteFunc(m.API.List(api.Policy, cluster), func(policy *kube.Object) bool {
		return !api.IsReplica(policy) || policy.Labels[api.CGULabel] != ""
	})
}

func informs(replica *kube.Object) bool {
	return !api.Enforces(kube.As[api.PolicySpec](replica.Spec).RemediationAction)
}

func (m manager) wavedPolicies(cluster string) (names []string, err error) {
	waves := map[string]int{}
	for _, replica := range m.replicas(cluster) {
		if wave, waved := replica.Annotations[api.WaveAnnotation]; waved && informs(replica) {
			if waves[api.RootOf(replica.Name).Name], err = strconv.Atoi(wave); err != nil {
				return nil, fmt.Errorf("%s in policy %s is not an integer: %w", api.WaveAnnotation, replica.Name, err)
			}
		}
	}
	return slices.SortedFunc(slices.Values(kube.Keys(waves)), func(a, b string) int { return cmp.Or(cmp.Compare(waves[a], waves[b]), strings.Compare(a, b)) }), nil
}
