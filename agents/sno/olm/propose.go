package olm

import (
	"slices"
	"strconv"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// keptPlans is how many InstallPlans a namespace keeps.
const keptPlans = 5

// propose makes one InstallPlan of all the steps, and points the Subscriptions of the fresh ones at it.
func (n *namespace) propose(steps, fresh []*step) error {
	spec := api.InstallPlanSpec{Approval: "Automatic", Approved: true, Generation: n.lastGeneration() + 1}
	status := api.InstallPlanStatus{Phase: api.Installing}
	plan := api.InstallPlan.New(n.name, "install-"+n.Draws.For("plan", n.name, strconv.Itoa(spec.Generation)).Suffix())
	for _, s := range n.subscriptions {
		owner := plan.OwnedBy(s.Object).OwnerReferences[0]
		owner.Controller = new(false)
		plan.OwnerReferences = append(plan.OwnerReferences, owner)
		if s.spec.Approval == api.ManualApproval {
			spec.Approval, spec.Approved, status.Phase = api.ManualApproval, false, api.RequiresApproval
		}
	}
	for _, s := range steps {
		if slices.Contains(spec.CSVNames, s.Name) {
			continue
		}
		spec.CSVNames = append(spec.CSVNames, s.Name)
		status.BundleLookups = append(status.BundleLookups, lookupOf(s))
		if source := s.subscription.source.Name; !slices.Contains(status.CatalogSources, source) {
			status.CatalogSources = append(status.CatalogSources, source)
		}
	}
	plan, err := n.store(plan.WithSpec(kube.Of(spec)), status)
	if err != nil {
		return err
	}
	for _, s := range fresh {
		status := &s.subscription.status
		status.State, status.CurrentCSV, status.PlanGeneration = api.UpgradePending, s.Name, spec.Generation
		status.InstallPlan = api.PlanRef{APIVersion: plan.APIVersion, Kind: plan.Kind, Name: plan.Name, UID: string(plan.UID)}
		status.InstallPlanRef = api.Ref{APIVersion: plan.APIVersion, Kind: plan.Kind, Namespace: plan.Namespace, Name: plan.Name, UID: string(plan.UID)}
	}
	return n.prunePlans()
}

// lastGeneration passes over an unfinished plan that no Subscription knows of: its pass broke off, and is now made again.
func (n *namespace) lastGeneration() (last int) {
	for _, s := range n.subscriptions {
		last = max(last, s.status.PlanGeneration)
	}
	for _, plan := range n.API.List(api.InstallPlan, n.name) {
		if api.PhaseOf(plan) == api.PlanComplete || n.isReferenced(plan) {
			last = max(last, generationOf(plan))
		}
	}
	return last
}

func (n *namespace) isReferenced(plan *kube.Object) bool {
	return slices.ContainsFunc(n.subscriptions, func(s *subscription) bool { return s.status.InstallPlanRef.Name == plan.Name })
}

func generationOf(plan *kube.Object) int { return kube.As[api.InstallPlanSpec](plan.Spec).Generation }

// store takes up a plan of the same generation that a broken pass left, if it is for the same CSVs.
func (n *namespace) store(plan *kube.Object, status api.InstallPlanStatus) (stored *kube.Object, err error) {
	names := func(o *kube.Object) []string { return kube.As[api.InstallPlanSpec](o.Spec).CSVNames }
	stored = n.API.Get(api.InstallPlan, plan.Key())
	if stored != nil && !slices.Equal(names(stored), names(plan)) {
		if err = n.API.Delete(stored); err != nil {
			return nil, err
		}
		stored = nil
	}
	if stored == nil {
		if stored, err = n.API.Create(plan); err != nil {
			return nil, err
		}
	}
	if api.PhaseOf(stored) != "" {
		return stored, nil
	}
	return n.API.SetStatus(stored, kube.Of(status))
}

func (n *namespace) prunePlans() error {
	plans := n.API.List(api.InstallPlan, n.name)
	slices.SortStableFunc(plans, func(a, b *kube.Object) int { return generationOf(b) - generationOf(a) })
	return n.API.Delete(slices.DeleteFunc(plans[min(len(plans), keptPlans):], n.isReferenced)...)
}
