package sim

import (
	"context"
	"fmt"
	"net"
	"os/exec"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/scenarios"
)

// Check returns the error with which Run would refuse the options, and starts nothing.
// It leaves Out and Dump to Run, so that the folder can be made in between.
func Check(scenario *scenarios.Scenario, options Options) error {
	r, err := newRun(scenario, options)
	if err != nil {
		return err
	}
	return r.check(context.Background())
}

// check refuses options that do not fit the scenario, and picks this process's clusters.
func (r *run) check(context.Context) error {
	r.fitPlan()
	var problems yamlfile.Problems
	refuse := func(cause, hint string) { problems.Add(yamlfile.Position{}, cause, hint) }
	if external := r.Hub == plan.External; external != (r.Kubeconfig != "") {
		refuse("--hub external and --kubeconfig go together", "snosim never reads the ambient kubeconfig")
	} else if !external && (r.Shards > 0 || r.RunID != "" || r.AllowForeign) {
		refuse("--shard, --run-id and --allow-foreign-clusters need --hub external", "snosim hub serves one")
	}
	if r.Shard < 0 || r.Shard >= max(1, r.Shards) || r.Shards > len(r.Members) || len(validation.IsDNS1123Label(r.RunID)) > 0 && r.RunID != "" {
		refuse("--shard I/N needs 0 <= I < N <= clusters, and --run-id lower-case letters, digits and hyphens", "")
	}
	if r.Embedded == nil && (r.Hub == plan.Embedded || r.Real != nil) {
		refuse("this program has no embedded API server", "set Options.Embedded to embedded.Start, or use the fake hub")
	}
	if r.Hold != nil && r.Hub == plan.Fake {
		refuse("--hold needs a real API server, and the fake hub has none", "add --hub embedded")
	}
	if _, _, err := net.SplitHostPort(r.MetricsAddr); r.MetricsAddr != "" && err != nil {
		refuse("--metrics-addr: "+err.Error(), "write it like 127.0.0.1:9090")
	}
	r.pickOwn(&problems)
	r.checkSelfManaged(&problems)
	r.checkGuests(&problems)
	r.checkCommands(r.Controllers, &problems)
	if r.RealSpokes != nil {
		r.checkCommands(r.RealSpokes.Controllers, &problems)
	}
	r.checkCapacity(&problems)
	return problems.Err()
}

func (r *run) checkOut(context.Context) error {
	if r.Out != "" && !(manifest.Files{}).IsDir(r.Out) {
		return yamlfile.Problems{{Cause: "Options.Out: " + r.Out + " is not a folder", Hint: "make it first"}}
	}
	return nil
}

func (r *run) pickOwn(problems *yamlfile.Problems) {
	names := make([]string, len(r.Members))
	for i, m := range r.Members {
		names[i] = m.Name
		// The hub's own policies may make what the other clusters need.
		wanted := r.Only == nil || slices.Contains(r.Only, m.Name) || m.Install == history.SelfManaged
		if wanted && i%max(1, r.Shards) == r.Shard {
			r.own = append(r.own, m)
		}
	}
	for _, name := range r.Only {
		if !slices.Contains(names, name) {
			problems.Add(yamlfile.Position{}, fmt.Sprintf("--only: the fleet has no cluster %q", name), fmt.Sprintf("it runs from %s to %s", names[0], names[len(names)-1]))
		}
	}
	if len(r.own) == 0 && len(*problems) == 0 {
		problems.Add(yamlfile.Position{}, "nothing to run: --only names no cluster, or none of this shard's", "")
	}
}

func (r *run) checkSelfManaged(problems *yamlfile.Problems) {
	for _, m := range r.Members {
		if m.Install == history.SelfManaged && r.Hub == plan.External {
			problems.Add(m.Group.At, "install: hub would enforce policies on the external hub itself, which is not snosim's to change",
				"use --hub fake or --hub embedded, or leave the group out")
		}
	}
}

func (r *run) checkCommands(controllers map[string]plan.Controller, problems *yamlfile.Problems) {
	for _, name := range kube.Keys(controllers) {
		c := controllers[name]
		if c.Command == nil || isGuest(c) {
			continue
		}
		if !r.AllowExec {
			problems.Add(c.At, fmt.Sprintf("the scenario would run %q", c.Command[0]), "if you trust it, add --allow-exec")
		} else if _, err := exec.LookPath(program(c)); err != nil {
			problems.Add(c.At, fmt.Sprintf("the controller %s cannot be run: %v", name, err), "put it on PATH, or give its path with --set 'controllers."+name+".command[0]=PATH'")
		}
	}
}
