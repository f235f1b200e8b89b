package hive

import (
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Claims hands each ClusterClaim its cluster, and deletes it at the end of its lifetime.
var Claims = reconcile.Agent{Name: "hive-claim", Start: func(env *reconcile.Env) []reconcile.Controller {
	claimOf := func(o *kube.Object) kube.Key {
		ref := specOf(o).PoolRef
		return kube.Key{Namespace: ref.Namespace, Name: ref.ClaimName}
	}
	return []reconcile.Controller{{Workers: workers, Cost: cost, Reconcile: claimer{env}.reconcile, Watches: []reconcile.Watch{
		reconcile.Self(api.ClusterClaim), reconcile.Mapped(api.ClusterDeployment, claimOf),
	}}}
}}

const claimFinalizer = "hive.openshift.io/claim"

type claimer struct{ *reconcile.Env }

func conditionsOf(claim *kube.Object) api.Conditions {
	return kube.As[api.ClaimStatus](claim.Status).Conditions
}

func setPending(env *reconcile.Env, claim *kube.Object, status, reason, message string) (*kube.Object, error) {
	if env.Release.OnlyTrueConditions && status != api.True && conditionsOf(claim).Get(api.ClaimPending).Status == "" {
		return claim, nil
	}
	return env.API.SetStatus(claim, kube.Edit(claim.Status, func(s *api.ClaimStatus) {
		s.Conditions = s.Conditions.Set(env.Now(), api.ClaimPending, status, reason, message)
	}))
}

func assigned(hub kube.Reader, claim *kube.Object) *kube.Object {
	name := kube.As[api.ClaimSpec](claim.Spec).Namespace
	return hub.Get(api.ClusterDeployment, kube.Key{Namespace: name, Name: name})
}

func markClaimed(env *reconcile.Env, deployment, claim *kube.Object) (*kube.Object, error) {
	return env.API.Update(deployment.WithSpec(kube.Edit(deployment.Spec, func(s *api.DeploymentSpec) {
		s.PoolRef.ClaimName, s.PoolRef.ClaimedAt, s.PowerState = claim.Name, env.Now(), running
	})))
}

func (c claimer) reconcile(key kube.Key) (_ time.Duration, err error) {
	claim := c.API.Get(api.ClusterClaim, key)
	if claim == nil {
		return 0, nil
	}
	deployment := assigned(c.API, claim)
	if claim.Deleting() {
		if deployment == nil || specOf(deployment).PoolRef.ClaimName != claim.Name {
			return 0, c.API.RemoveFinalizer(claim, claimFinalizer)
		}
		return 0, reconcile.Err(c.API.Save(deployment, deployment.WithAnnotations(map[string]string{removeMark: "true"})))
	}
	if claim, err = c.API.AddFinalizer(claim, claimFinalizer); err != nil {
		return 0, err
	}
	if conditionsOf(claim).Get(api.ClaimPending).Status == "" {
		if claim, err = setPending(c.Env, claim, api.Unknown, "Initialized", "Condition Initialized"); err != nil {
			return 0, err
		}
	}
	if deployment != nil && specOf(deployment).PoolRef.ClaimName == "" && c.Release.PoolForgetsClaims {
		if deployment, err = markClaimed(c.Env, deployment, claim); err != nil {
			return 0, err
		}
	}
	if deployment == nil || specOf(deployment).PoolRef.ClaimName != claim.Name {
		return 0, nil
	}
	return c.hold(claim, deployment)
}

// hold reports a claim as served, and counts its lifetime from then.
func (c claimer) hold(claim, deployment *kube.Object) (_ time.Duration, err error) {
	if claim, err = setPending(c.Env, claim, api.False, "ClusterClaimed", "Cluster claimed"); err != nil {
		return 0, err
	}
	pending := conditionsOf(claim).Get(api.ClaimPending)
	if pending.Status != api.False {
		return 0, nil
	}
	lifetime, up := api.Lifetime(claim, c.API.Get(api.ClusterPool, api.PoolOf(claim))), statusOf(deployment).PowerState == running
	if claim, err = c.API.SetStatus(claim, kube.Edit(claim.Status, func(s *api.ClaimStatus) {
		reason := map[bool]string{true: running, false: "Resuming"}[up]
		if s.Conditions = s.Conditions.Set(c.Now(), api.ClaimRunning, api.StatusOf(up), reason, reason); lifetime > 0 {
			s.Lifetime = lifetime.String()
		}
	})); err != nil || lifetime == 0 {
		return 0, err
	}
	if left := c.Left(pending.LastTransitionTime.Add(lifetime)); left > 0 {
		return left, nil
	}
	return 0, c.API.Delete(claim)
}
