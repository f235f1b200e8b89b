package observe

import (
	"cmp"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/api/tuned"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// A pool's message names no MachineConfig, so the culprit is found by doing as its controller and its daemon do.
func seePool(sno kube.Reader, pool *kube.Object) history.Unhealthy {
	conditions := kube.As[api.MachinePoolStatus](pool.Status).Conditions
	seen := history.Unhealthy{State: machine.Degraded}
	switch {
	case conditions.IsTrue(machine.RenderDegraded):
		seen.Reason = machine.RenderDegraded
		seen.Culprit = cmp.Or(machine.Render(sno, pool).Fault, &machine.Fault{}).Culprit
	case conditions.IsTrue(machine.NodeDegraded):
		seen.Reason, seen.Culprit = machine.NodeDegraded, degradedBy(sno)
	default:
		return history.Unhealthy{}
	}
	seen.Message, _, _ = strings.Cut(conditions.Get(seen.Reason).Message, "{") // a daemon may quote its whole Node
	return seen
}

// degradedBy returns the object that a failed node cannot take, or else the Node.
func degradedBy(sno kube.Reader) history.Ref {
	for _, node := range machine.Nodes(sno) {
		if machine.Failed(node) {
			fault := cmp.Or(machine.UpdateOf(sno, node, node.Annotations[api.DesiredConfig]).Fault, &machine.Fault{})
			return cmp.Or(fault.Culprit, history.RefOf(node))
		}
	}
	return history.Ref{}
}

func seeGenerator(_ kube.Reader, config *kube.Object) history.Unhealthy {
	message := machine.FailureOf(config)
	if message == "" {
		return history.Unhealthy{}
	}
	return history.Unhealthy{State: machine.Failure, Message: message, Culprit: madeFrom(config)}
}

func seePerformanceProfile(sno kube.Reader, profile *kube.Object) history.Unhealthy {
	seen := seeDegraded(profile)
	if seen.State != "" {
		seen.Follows = tuned.TroubleOf(sno, profile).Follows
	}
	return seen
}

// A Tuned is not at fault for including what a PerformanceProfile has failed to make.
func seeNodeProfile(sno kube.Reader, profile *kube.Object) history.Unhealthy {
	seen := seeDegraded(profile)
	if seen.State == "" {
		return seen
	}
	lack := tuned.LackOn(sno, profile.Name)
	seen.Meant = lack.Meant
	if lack.Maker == nil {
		return seen
	}
	seen.Culprit = history.RefOf(lack.Maker)
	if trouble := tuned.TroubleOf(sno, lack.Maker); trouble.Reason != "" && trouble.Follows.Kind == "" {
		seen.Follows = seen.Culprit
	}
	return seen
}

func seeDegraded(o *kube.Object) history.Unhealthy {
	condition := api.ConditionsOf(o).Get(machine.Degraded)
	if condition.Status != api.True {
		return history.Unhealthy{}
	}
	return history.Unhealthy{State: condition.Type, Reason: condition.Reason, Message: condition.Message, Culprit: madeFrom(o)}
}

// madeFrom returns the user's object behind a generated one, and nothing for the user's own.
func madeFrom(o *kube.Object) history.Ref {
	if !machine.IsMade(o) {
		return history.Ref{}
	}
	return machine.OriginOf(o)
}
