package sim

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/metrics"
)

// Options say how to run a scenario. The zero value runs one on the fake hub and saves nothing,
// unless the scenario names another hub or has what only a real server can do: that is refused.
type Options struct {
	// Out is a folder, which must exist, for the history, result.json, metrics.prom, the resolved scenario and the logs of commands.
	Out string
	// Embedded starts an embedded API server: give embedded.Start. With it, a scenario that names no hub runs on an embedded one.
	Embedded hosted.Start
	// Only, if not nil, names the clusters to run. They keep the draws that they have in the whole fleet.
	// A hub that manages itself always runs.
	Only []string
	// Dump names the clusters whose objects are saved at the end, as objects/CLUSTER.yaml in Out.
	Dump []string
	// AllowExec lets the scenario's commands run.
	AllowExec bool
	// MetricsAddr, if set, is where Prometheus metrics are served during the run. Without a host it is on 127.0.0.1.
	MetricsAddr string

	// HubControllers run in this process, each in place of the hub's agent of its name, or of the scenario's command for that.
	// SpokeControllers do the same on each of the scenario's realSpokes. Both need a paced clock and a real hub.
	HubControllers   map[string]Controller
	SpokeControllers map[string]SpokeController
	// Setup, if set, is called on the goroutine of Run once the hub is up, before any controller starts and any policy is applied.
	// The run waits for it, and ends with its error.
	Setup func(context.Context, *Fleet) error

	// Kubeconfig is the file of an external hub. AllowForeign accepts one with clusters that snosim did not make.
	Kubeconfig   string
	AllowForeign bool
	// RunID labels what the run makes on an external hub. Shards processes with one RunID each run
	// the slice of the fleet that their Shard, from 0, names. Only shard 0 runs the hub's controllers.
	RunID         string
	Shard, Shards int

	// Progress, if set, is called at most eight times a second while the clock runs, and at the end.
	// Say, if set, gets what a user should know meanwhile, from any goroutine. The run waits for both.
	Progress func(Progress)
	Say      func(string)
	// Hold, if set, is called when the run is judged and saved, unless it was interrupted. The hub, which must be a real one,
	// and the caller's controllers stay up until it returns. A paced run then also waits at its start
	// for each controller of an embedded server that is switched off to be started by hand.
	Hold func(result *metrics.Result, kubeconfig string)
}

// fitPlan gives the run a plan of its own, with what the options change. Other runs share the loaded one.
func (r *run) fitPlan() {
	r.Plan = new(*r.Plan)
	r.placeGuests()
	if r.HubByDefault && r.Embedded == nil && !r.needsServer() {
		r.Hub = plan.Fake
		r.Resolved = strings.Replace("\n"+r.Resolved, "\nhub: embedded\n", "\nhub: fake\n", 1)[1:]
	}
}

// needsServer reports whether anything but snosim's own agents is to reach the hub.
func (r *run) needsServer() bool {
	hasCommand := func(c plan.Controller) bool { return c.Command != nil }
	return r.Hold != nil || r.RealSpokes != nil || slices.ContainsFunc(slices.Collect(maps.Values(r.Controllers)), hasCommand)
}
