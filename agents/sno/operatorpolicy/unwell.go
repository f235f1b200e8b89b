package operatorpolicy

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// unwell explains a policy whose objects are as it wants them, by its first condition that is not well.
func (p *pass) unwell(failure error) []history.Mismatch {
	if found := p.awaitsApproval(); found != nil {
		return found
	}
	counted := p.counted()
	first := counted[slices.IndexFunc(counted, func(t string) bool { return !isWell(p.status.Conditions.Get(t)) })]
	m := p.inCondition(first)
	switch {
	case first == api.CSVCompliant && p.csv == nil, first == api.SubscriptionCompliant:
		m.Says += p.catalogTrouble()
	case m.Actual != history.Absent || first == api.CSVCompliant:
	case failure != nil:
		m.Says = "each pass ends early: " + failure.Error()
	case first == api.CatalogSourcesUnhealthy:
		m = p.inCondition(api.CatalogSourcesUnknownState)
	}
	return append([]history.Mismatch{m}, p.behind(first)...)
}

// catalogTrouble returns one more clause for an install that does not come, since by default the catalog does not count.
func (p *pass) catalogTrouble() string {
	c := p.status.Conditions.Get(api.CatalogSourcesUnhealthy)
	if c.Type == "" || c.Reason == catalogFound {
		return ""
	}
	return ", " + c.Message
}

// awaitsApproval finds a plan that holds the policy up. A first install does so whatever upgradesAvailable says.
func (p *pass) awaitsApproval() []history.Mismatch {
	c := p.status.Conditions.Get(api.InstallPlanCompliant)
	if c.Reason != api.InstallPlanRequiresApproval || isWell(c) && p.csv != nil {
		return nil
	}
	found := []history.Mismatch{p.inCondition(c.Type)}
	switch {
	case !p.enforced:
		return p.leftToEnforce(found)
	case !mayApprove(p.spec, kube.As[api.SubscriptionStatus](p.subscription.Status)):
		return append(found, p.inPolicy("spec.upgradeApproval", "Automatic", p.spec.UpgradeApproval))
	}
	return found
}

// behind returns what OLM's own object says, where a condition only passes that on.
func (p *pass) behind(conditionType string) []history.Mismatch {
	var m history.Mismatch
	status := kube.As[api.SubscriptionStatus](p.subscription.Status)
	switch reason := p.status.Conditions.Get(conditionType).Reason; {
	case conditionType == api.CatalogSourcesUnhealthy:
		catalog := p.catalog()
		m = inField(catalog, "status.connectionState.lastObservedState", api.CatalogReady, api.CatalogState(p.api.Get(api.CatalogSource, catalog.Key())))
	case conditionType == api.CSVCompliant && p.csv != nil && reason != api.UnapprovedVersion:
		m = inField(p.csv, "status.phase", api.Succeeded, api.PhaseOf(p.csv))
	case conditionType == api.CSVCompliant && p.csv == nil, conditionType == api.SubscriptionCompliant, conditionType == api.InstallPlanCompliant:
		m = inField(p.subscription, "status.state", api.AtLatestKnown, status.State)
		if failure := status.Conditions.Get(api.ResolutionFailed); failure.Status == api.True {
			m = inField(p.subscription, "status.conditions[type="+api.ResolutionFailed+"].status", api.False, api.True)
			m.Says = failure.Message
		}
	}
	if m.Wanted == m.Actual {
		return nil
	}
	return []history.Mismatch{m}
}
