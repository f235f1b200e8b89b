package hive

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Pools keeps each ClusterPool stocked, and assigns its clusters to claims.
var Pools = reconcile.Agent{Name: "hive-pool", Start: func(env *reconcile.Env) []reconcile.Controller {
	return []reconcile.Controller{{Workers: workers, Cost: cost, Reconcile: reconcile.Once(pooler{env}.reconcile), Watches: []reconcile.Watch{
		reconcile.Self(api.ClusterPool).Where(reconcile.NotStatus), reconcile.Mapped(api.ClusterClaim, api.PoolOf), reconcile.Mapped(api.ClusterDeployment, poolOf),
	}}}
}}

const (
	poolFinalizer = "hive.openshift.io/clusters"
	poolLabel     = "hive.openshift.io/cluster-pool-name"
	removeMark    = "hive.openshift.io/remove-cluster-from-pool"
)

func poolOf(deployment *kube.Object) kube.Key {
	ref := specOf(deployment).PoolRef
	return kube.Key{Namespace: ref.Namespace, Name: ref.PoolName}
}

var (
	deploymentsByPool = &kube.Index{Kind: api.ClusterDeployment, Values: func(o *kube.Object) []string {
		if key := poolOf(o); key.Name != "" {
			return []string{key.String()}
		}
		return nil
	}}
	claimsByPool = &kube.Index{Kind: api.ClusterClaim, Values: func(o *kube.Object) []string { return []string{api.PoolOf(o).String()} }}
)

type pooler struct{ *reconcile.Env }

func (p pooler) reconcile(key kube.Key) (err error) {
	pool := p.API.Get(api.ClusterPool, key)
	if pool == nil {
		return nil
	}
	claims := slices.DeleteFunc(p.API.Find(claimsByPool, key.String()), func(o *kube.Object) bool { return o.Deleting() })
	free, total, err := p.sweep(pool, claims)
	if err != nil {
		return err
	}
	if pool.Deleting() {
		if total > 0 {
			return nil
		}
		return p.API.RemoveFinalizer(pool, poolFinalizer)
	}
	if pool, err = p.API.AddFinalizer(pool, poolFinalizer); err != nil {
		return err
	}
	waiting := 0
	for _, claim := range claims {
		served := false
		if free, served, err = p.serve(claim, free); err != nil {
			return err
		} else if !served {
			waiting++
		}
	}
	return p.restock(pool, free, total, waiting)
}

// sweep deletes the clusters that are done with, and returns the unclaimed ones, oldest first.
func (p pooler) sweep(pool *kube.Object, claims []*kube.Object) (free []*kube.Object, total int, err error) {
	promised := map[string]bool{}
	for _, claim := range claims {
		promised[kube.As[api.ClaimSpec](claim.Spec).Namespace] = true
	}
	for _, o := range p.API.Find(deploymentsByPool, pool.Key().String()) {
		total++
		unclaimed := specOf(o).PoolRef.ClaimName == "" && !promised[o.Namespace]
		if o.Annotations[removeMark] != "" || unclaimed && pool.Deleting() {
			if err = p.API.Delete(o, p.API.Get(api.Namespace, kube.Key{Name: o.Namespace})); err != nil {
				return nil, 0, err
			}
		} else if unclaimed && !o.Deleting() {
			free = append(free, o)
		}
	}
	slices.SortStableFunc(free, func(a, b *kube.Object) int {
		return cmp.Compare(cmp.Or(statusOf(a).StartedAt, p.Now()), cmp.Or(statusOf(b).StartedAt, p.Now()))
	})
	return free, total, nil
}

// serve pairs a claim with a running cluster, in three writes, and returns the clusters still free.
func (p pooler) serve(claim *kube.Object, free []*kube.Object) (_ []*kube.Object, served bool, err error) {
	if kube.As[api.ClaimSpec](claim.Spec).Namespace == "" {
		at := slices.IndexFunc(free, func(o *kube.Object) bool {
			return specOf(o).Installed && (p.Release.PoolForgetsClaims || statusOf(o).PowerState == running && specOf(o).PowerState != hibernating)
		})
		if at < 0 {
			return free, false, reconcile.Err(setPending(p.Env, claim, api.True, "NoClusters", "No clusters in pool are ready to be claimed"))
		}
		if claim, err = p.API.Update(claim.WithSpec(kube.Edit(claim.Spec, func(s *api.ClaimSpec) { s.Namespace = free[at].Namespace }))); err != nil {
			return nil, false, err
		}
		free = slices.Delete(free, at, at+1)
	} else if p.Release.PoolForgetsClaims {
		return free, true, nil
	}
	deployment := assigned(p.API, claim)
	if deployment == nil || specOf(deployment).PoolRef.ClaimName != "" {
		return free, true, nil
	}
	if _, err = setPending(p.Env, claim, api.True, "ClusterAssigned", "Cluster assigned to ClusterClaim, awaiting claim"); err != nil || p.Release.PoolForgetsClaims {
		return free, true, err
	}
	return free, true, reconcile.Err(markClaimed(p.Env, deployment, claim))
}

func (p pooler) restock(pool *kube.Object, free []*kube.Object, total, waiting int) error {
	spec := kube.As[api.PoolSpec](pool.Spec)
	status := api.PoolStatus{Size: len(free)}
	for i, o := range free {
		power := hibernating
		if i < spec.RunningCount+waiting {
			power = running
		}
		if _, err := p.API.Save(o, o.WithSpec(kube.Edit(o.Spec, func(s *api.DeploymentSpec) { s.PowerState = power }))); err != nil {
			return err
		}
		if statusOf(o).PowerState == running {
			status.Ready++
		} else if specOf(o).Installed {
			status.Standby++
		}
	}
	lacking := spec.Size + waiting - len(free)
	room := min(lacking, cmp.Or(spec.MaxSize, total+lacking)-total, cmp.Or(spec.MaxConcurrent, len(free)+lacking)-(len(free)-status.Ready-status.Standby))
	for i := range room {
		if err := p.addCluster(pool, i); err != nil {
			return err
		}
	}
	capacity := map[bool]string{true: "Available", false: "MaxCapacity"}[spec.MaxSize == 0 || total < spec.MaxSize]
	status.Conditions = kube.As[api.PoolStatus](pool.Status).Conditions.Set(p.Now(), "CapacityAvailable", api.StatusOf(capacity == "Available"), capacity, capacity)
	return reconcile.Err(p.API.SetStatus(pool, kube.Of(status)))
}

func (p pooler) addCluster(pool *kube.Object, number int) error {
	spec, draws := kube.As[api.PoolSpec](pool.Spec), p.Draws.For("pool", pool.Namespace, pool.Name).Nth(int64(p.Now())).Nth(int64(number))
	for p.API.Get(api.Namespace, kube.Key{Name: pool.Name + "-" + draws.Suffix()}) != nil {
		draws = draws.Nth(1)
	}
	name := pool.Name + "-" + draws.Suffix()
	return p.API.Ensure(api.Namespace.New("", name).WithLabels(map[string]string{poolLabel: pool.Name}),
		api.ClusterDeployment.New(name, name).WithSpec(kube.Of(api.DeploymentSpec{
			ClusterName: name, BaseDomain: spec.BaseDomain, Platform: spec.Platform, HibernateAfter: spec.HibernateAfter, PowerState: hibernating,
			PoolRef: api.PoolRef{Namespace: pool.Namespace, PoolName: pool.Name},
		})))
}
