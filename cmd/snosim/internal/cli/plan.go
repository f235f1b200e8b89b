package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/reports"
	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim"
)

func (p Process) planCommand() *cobra.Command {
	f, change := &runFlags{}, &scenarios.Change{}
	c := &cobra.Command{
		Use: "plan NAME|FILE", Short: "Rehearse a change of the policies on a converged fleet; exit 1 on a stall, a new error or a missed window", Args: takes(1, 1),
		Example: `  snosim plan rollout.yaml --from git:origin/main --window 2h --out plan
  snosim render du-current > copy.yaml && snosim plan du-current --to copy.yaml`,
		RunE: func(c *cobra.Command, args []string) error { return p.plan(c.Context(), f, *change, args[0]) },
	}
	f.settings.register(c)
	f.folder.register(c, "the run `FOLDER`, which also gets plan.md (default: a new one under runs/)")
	flags := c.Flags()
	flags.Lookup("hub").Usage = "the `HUB` to run on: embedded or fake (default: fake)"
	flags.Lookup("speed").Hidden = true
	flags.StringArrayVar(&change.From, "from", nil, "the old `REVISION`: git:REF, or a path, which may be repeated (default: the scenario's policies)")
	flags.StringArrayVar(&change.To, "to", nil, "the new `REVISION`, likewise")
	flags.DurationVar(&change.Window, "window", 0, "fail if the change takes longer than this `DURATION`, such as 2h")
	flags.IntVar(&change.Batch, "max-concurrency", 0, "have the plan's CGU take `N` clusters at a time (default: all)")
	flags.StringSliceVar(&f.Dump, "dump", nil, "save the objects of these `CLUSTERS` after the change, as objects/CLUSTER.yaml in the run folder")
	return c
}

func (p Process) plan(ctx context.Context, f *runFlags, change scenarios.Change, name string) error {
	scenario, err := p.loadChange(f, change, name)
	if err != nil {
		return err
	}
	dir, undo, err := f.make(scenario.Name, ofRun, inputsOf(name, scenario), f.Dump...)
	if err != nil {
		return err
	}
	defer undo()
	run, err := p.runOne(ctx, f, scenario, dir, func(run *savedRun) {
		p.print(run.summary() + "\n" + reports.Plain(fmt.Sprintf("plan.md and the reports are in %s. Next: %s\n", dir, commandLine("snosim", "explain", dir))))
	})
	if err != nil {
		return err
	}
	return exitWith(run.exitCode())
}

func (p Process) loadChange(f *runFlags, change scenarios.Change, name string) (*scenarios.Scenario, error) {
	given := f.command.Flags().Changed
	switch {
	case given("window") && change.Window <= 0:
		return nil, errors.New("--window needs a positive duration, such as 2h")
	case given("max-concurrency") && change.Batch < 1:
		return nil, errors.New("--max-concurrency needs a positive number")
	case given("speed") && f.speed != "max", f.hub == string(plan.External):
		return nil, errors.New("a plan runs at speed max, on the fake or the embedded hub")
	}
	f.speed = "max"
	if f.hub == "" {
		f.hub = string(plan.Fake)
	}
	options, err := f.options()
	if err != nil {
		return nil, err
	}
	scenario, err := scenarios.LoadChange(name, options, change)
	if err != nil {
		return nil, err
	}
	return scenario, errors.Join(sim.Check(scenario, sim.Options{Embedded: p.Embedded}), plan.Open(scenario.Plan).CheckDump(f.Dump, nil))
}
