package lifecycle

import (
	"slices"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/kube"
)

const healthPoll = 20 * time.Second

// checks name what makes an object of a kind not ready.
var checks = []struct {
	kind     *kube.Kind
	notReady func(*kube.Object) bool
}{
	{api.ClusterOperator, func(o *kube.Object) bool {
		c := api.ConditionsOf(o)
		return !c.IsTrue("Available") || c.IsTrue(api.Progressing) || c.IsTrue(machine.Degraded)
	}},
	{api.MachineConfigPool, func(o *kube.Object) bool {
		s := kube.As[api.MachinePoolStatus](o.Status)
		return s.Ready != s.Machines
	}},
	{api.CSV, func(o *kube.Object) bool { return api.PhaseOf(o) != api.Succeeded }},
}

// unhealthy returns what the health checks object to, or "".
func (a *agent) unhealthy() string {
	var failures []string
	for _, check := range checks {
		var names []string
		for _, o := range a.API.List(check.kind, "") {
			if check.notReady(o) {
				names = append(names, o.Name)
			}
		}
		if names != nil {
			failures = append(failures, "one or more "+check.kind.Name+"s not yet ready: "+strings.Join(names, ", "))
		}
	}
	for _, node := range a.API.List(api.Node, "") {
		if !api.ConditionsOf(node).IsTrue("Ready") {
			failures = append(failures, "node is not yet ready: "+node.Name)
		}
	}
	if failure := a.sriovNotReady(); failure != "" {
		failures = append(failures, failure)
	}
	if failures == nil {
		return ""
	}
	return "one or more health checks failed: " + strings.Join(failures, "\n  - ")
}

// sriovNotReady holds against a cluster that serves SR-IOV's kinds and has no node state, as upstream does.
func (a *agent) sriovNotReady() string {
	if a.API.Lookup(machine.SriovNodeState.APIVersion, machine.SriovNodeState.Name) == nil {
		return ""
	}
	states := a.API.List(machine.SriovNodeState, "")
	switch {
	case len(states) == 0:
		return "no SriovNetworkNodeStates present"
	case slices.ContainsFunc(states, func(o *kube.Object) bool { return kube.Text(o.Status.Tree(), "syncStatus") != api.Succeeded }):
		return "sriovNetworkNodeState not ready"
	}
	return ""
}
