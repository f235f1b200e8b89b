package olm

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// describe keeps the cluster-scoped Operator, which DU policies read the install's progress from.
func (n *namespace) describe(s *subscription, plan *kube.Object) error {
	operator := api.Operator.New("", s.spec.Package+"."+n.name)
	if s.spec.Package == "" {
		return nil
	}
	if err := n.API.Ensure(operator); err != nil {
		return err
	}
	var status api.OperatorStatus
	add := func(o *kube.Object, conditions api.Conditions) {
		component := api.Component{APIVersion: o.APIVersion, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name, Conditions: conditions}
		status.Components.Refs = append(status.Components.Refs, component)
	}
	add(s.Object, s.status.Conditions)
	if plan != nil {
		add(plan, kube.As[api.InstallPlanStatus](plan.Status).Conditions)
	}
	for _, csv := range n.API.List(api.CSV, n.name) {
		phase := kube.As[api.PhaseStatus](csv.Status)
		if phase.Phase != "" && (csv.Name == s.status.CurrentCSV || api.PackageOf(csv) == s.spec.Package) {
			add(csv, api.Conditions{{Type: phase.Phase, Status: api.True, Reason: phase.Reason, Message: phase.Message}})
		}
	}
	operator = n.API.Get(api.Operator, operator.Key())
	if operator == nil {
		return nil
	}
	return reconcile.Err(n.API.SetStatus(operator, kube.Of(status)))
}
