package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/history"
)

// restsOn lists, for a kind whose status policies check, the kinds whose health decides it.
var restsOn = map[string][]string{
	api.CatalogSource.Name:     {api.CatalogSource.Name},
	api.MachineConfigPool.Name: {api.Node.Name},
	api.Subscription.Name:      {api.CatalogSource.Name, api.InstallPlan.Name},
	api.Operator.Name:          {api.CatalogSource.Name, api.InstallPlan.Name},
}

// unhealthy follows a mismatch down to what the cluster itself reports as wrong.
func unhealthy(m mismatch) *symptom {
	for _, kind := range restsOn[m.Object.Kind] {
		for _, health := range m.troubles() {
			harmless := health.Trouble == api.CatalogInvalid && health.Object != m.Object // OLM passes over such a catalog
			if health.Object.Kind == kind && !harmless {
				return cmp.Or(m.policy.unapproved(health), m.policy.cluster.troubleSymptom(health)).effect(unmet, "Policy %s is not met.", m.policy.Name)
			}
		}
	}
	return nil
}

// troubles returns the cluster's, and first those of the mismatch's own object and of its Subscription's catalog.
func (m mismatch) troubles() []*history.Health {
	own := []history.Ref{m.Object}
	for _, s := range m.policy.cluster.subscriptions(m.waitsFor) {
		own = append(own, s.Catalog)
	}
	all := m.policy.cluster.Troubles
	isOthers := func(h *history.Health) bool { return !slices.Contains(own, h.Object) }
	return append(slices.DeleteFunc(slices.Clone(all), isOthers), all...)
}

func (c cluster) troubleSymptom(h *history.Health) *symptom {
	switch {
	case h.BadImage:
		return c.unpullableSymptom(h)
	case h.Object.Kind == api.CatalogSource.Name:
		return c.locate(catalogSymptom(h), h.Object)
	case h.Object.Kind == api.Node.Name:
		return stateSymptom(h, "metadata.annotations["+api.DaemonState+"]", machine.Done).
			try("Mend what the Node's annotation %s names. Its pool is not updated until then.", api.DaemonReason)
	}
	phase, _, _ := strings.Cut(h.Trouble, ": ")
	return cause(liveness, h.T, "An InstallPlan makes no progress: it stays %s.", h.Trouble).
		on(history.Ref{Kind: h.Object.Kind}, "status.phase").
		values(strconv.Quote(api.PlanComplete), strconv.Quote(phase)).
		seen("%s, since %s", h.Object, h.T).
		try("TALM approves only the Subscriptions of the policy that it is at, and a namespace needs exactly one OperatorGroup.")
}

func catalogSymptom(h *history.Health) *symptom {
	if h.Trouble == api.CatalogInvalid {
		return cause(rejected, h.T, "OLM refuses %s: %s.", h.Object, h.Message).on(h.Object, "spec").try("Give it sourceType: grpc, and an image.")
	}
	return stateSymptom(h, "status.connectionState.lastObservedState", api.CatalogReady).
		try("Check that the SNO can pull its image. While one global catalog does not answer, OLM resolves nothing.")
}

// stateSymptom is for an object that gives its trouble in one field.
func stateSymptom(h *history.Health, field, healthy string) *symptom {
	return cause(liveness, h.T, "%s is %s.", h.Object, h.Trouble).
		on(h.Object, field).
		values(strconv.Quote(healthy), strconv.Quote(h.Trouble)).
		seen("%s", strings.TrimSpace(fmt.Sprintf("since %s. %s", h.T, h.Message)))
}

// unapproved explains a plan that waits for TALM in vain.
func (p policy) unapproved(h *history.Health) *symptom {
	templated := p.root.TALM.Templated
	var s *symptom
	switch {
	case !strings.HasPrefix(h.Trouble, api.RequiresApproval):
		return nil
	case templated != "":
		s = cause(reference, h.T, "TALM never approves the InstallPlan of policy %s: it resolves no template, and looks for the Subscription %s.", p.Name, templated).
			try(untemplateSubscription)
	case p.root.Enforced:
		s = cause(liveness, h.T, "An InstallPlan stays RequiresApproval: policy %s enforces by itself, so TALM passes it by and approves nothing for it.", p.Name).
			try("Set installPlanApproval to Automatic, or make the policy inform and give it a wave.")
	default:
		return nil
	}
	return s.on(history.Ref{Kind: h.Object.Kind}, "spec.approved").values("true", "false").seen("%s has required approval since %s", h.Object, h.T)
}
