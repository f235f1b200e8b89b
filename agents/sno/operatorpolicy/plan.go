package operatorpolicy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// planFailed is the phase that the controller checks for. OLM's is Failed, so the check never fires on a real cluster.
const planFailed = "InstallPlanFailed"

func (p *pass) checkPlan() error {
	if p.subscription == nil {
		p.note(undetermined(api.InstallPlan))
		return nil
	}
	status := kube.As[api.SubscriptionStatus](p.subscription.Status)
	if status.CurrentCSV != "" || status.InstalledCSV != "" {
		p.plan = latestPlan(p.list(api.InstallPlan, p.subscription.Namespace), status)
	}
	switch {
	case p.plan == nil:
		p.note(says(api.InstallPlanCompliant, true, "NoInstallPlansFound", "there are no relevant InstallPlans in the namespace").
			about(api.Compliant, "There are no relevant InstallPlans in this namespace", api.InstallPlan.New(p.subscription.Namespace, none)))
	case p.forbids:
		p.note(notApplicable(api.InstallPlan).about(api.Compliant, foundAndIgnored, p.plan))
	default:
		return p.requirePlan(status)
	}
	return nil
}

// latestPlan returns the plan that counts for a Subscription, or nil. Its installPlanRef plays no part.
func latestPlan(plans []*kube.Object, status *api.SubscriptionStatus) (latest *kube.Object) {
	highest := -1
	for _, plan := range plans {
		spec, phase := kube.As[api.InstallPlanSpec](plan.Spec), api.PhaseOf(plan)
		at := slices.IndexFunc(spec.CSVNames, func(name string) bool { return name == status.CurrentCSV || name == status.InstalledCSV })
		if at < 0 {
			continue
		}
		if spec.CSVNames[at] == status.CurrentCSV && (phase == api.Installing || phase == api.PlanComplete) {
			return plan
		}
		if plan.Spec.Map()["generation"] != nil && spec.Generation > highest {
			latest, highest = plan, spec.Generation
		}
	}
	return latest
}

func (p *pass) requirePlan(status *api.SubscriptionStatus) error {
	nothingToApprove := says(api.InstallPlanCompliant, true, "NoInstallPlansRequiringApproval", "no InstallPlans requiring approval were found")
	switch phase := api.PhaseOf(p.plan); {
	case phase == api.Installing:
		p.notePlan(says(api.InstallPlanCompliant, false, "InstallPlansInstalling", "a relevant InstallPlan is actively installing"))
	case phase == planFailed:
		p.notePlan(says(api.InstallPlanCompliant, false, planFailed, "the current InstallPlan has failed"))
	case phase != api.RequiresApproval:
		p.notePlan(nothingToApprove)
	case status.InstalledCSV == status.CurrentCSV:
		p.note(nothingToApprove)
	default:
		return p.considerApproval(status)
	}
	return nil
}

func (p *pass) considerApproval(status *api.SubscriptionStatus) error {
	approved := says(api.InstallPlanCompliant, true, "InstallPlanApproved", "the InstallPlan for "+status.CurrentCSV+" was approved")
	spec := kube.As[api.InstallPlanSpec](p.plan.Spec)
	if spec.Approved {
		p.notePlan(approved)
		return nil
	}
	offered := says(api.InstallPlanCompliant, p.toleratesUpgrades(), api.InstallPlanRequiresApproval,
		fmt.Sprintf("an InstallPlan to update to [%s] is available for approval", sortedList(spec.CSVNames)))
	if !mayApprove(p.spec, status) {
		p.notePlan(offered)
		return nil
	}
	unvouched := p.unvouched()
	if len(unvouched) > 0 {
		offered.Message += fmt.Sprintf(" but approval for [%s] is required", sortedList(unvouched))
	}
	if len(unvouched) > 0 || !p.acts() {
		p.notePlan(offered)
		return nil
	}
	if _, err := p.write(kube.Update, p.plan.WithSpec(kube.Edit(p.plan.Spec, func(s *api.InstallPlanSpec) { s.Approved = true }))); err != nil {
		return err
	}
	p.notePlan(approved)
	return nil
}

func (p *pass) toleratesUpgrades() bool {
	return p.spec.ComplianceConfig.UpgradesAvailable != api.NonCompliant
}

func (p *pass) notePlan(f finding) {
	phase := api.PhaseOf(p.plan)
	well := phase == api.PlanComplete || (phase == api.Installing || phase == api.RequiresApproval) && p.toleratesUpgrades()
	p.note(f.about(stateOf(well), "The InstallPlan is "+cmp.Or(phase, "Unknown"), p.plan))
}

func sortedList(names []string) string {
	return strings.Join(slices.Sorted(slices.Values(names)), ", ")
}
