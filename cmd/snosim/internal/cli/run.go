package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/reports"
	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim"
)

type runFlags struct {
	settings
	folder
	sim.Options
	publisher publisher
	hold      bool
	shard     string
	profiles  profiles
	skip      []string
}

func (p Process) runCommand() *cobra.Command {
	f := &runFlags{}
	c := &cobra.Command{
		Use: "run NAME|FILE|FOLDER", Short: "Run a scenario, or every scenario in a folder", Args: takes(1, 1),
		Example: `  snosim run du-270
  snosim run du-270 --hub fake --clusters 20 --policies ./policies
  snosim run rollout.yaml --set 'faults=[{type: power-loss, clusters: {rate: 2%}, phase: policy, for: 10m}]'
  snosim run event-message-limit --clusters 3 --hold
  snosim run scenarios/ --out results`,
		RunE: func(c *cobra.Command, args []string) error { return p.run(c.Context(), f, args[0]) },
	}
	f.settings.register(c)
	f.folder.register(c, "the run `FOLDER` (default: a new one under runs/)")
	f.publisher.register(c)
	flags := c.Flags()
	flags.BoolVar(&f.hold, "hold", false, "keep the hub up afterwards, and wait for controllers that are switched off to be started by hand")
	flags.StringVar(&f.MetricsAddr, "metrics-addr", "", "serve Prometheus metrics at this `ADDRESS`, such as 127.0.0.1:9090")
	flags.StringSliceVar(&f.Only, "only", nil, "run only these `CLUSTERS`, with the draws that they have in the fleet")
	flags.StringSliceVar(&f.Dump, "dump", nil, "save the objects of these `CLUSTERS` at the end, as objects/CLUSTER.yaml in the run folder")
	flags.BoolVar(&f.AllowExec, "allow-exec", false, "let the scenario's commands run")
	flags.StringVar(&f.Kubeconfig, "kubeconfig", "", "the external hub's kubeconfig `FILE`")
	flags.BoolVar(&f.AllowForeign, "allow-foreign-clusters", false, "accept an external hub with ManagedClusters that snosim did not make")
	flags.StringVar(&f.RunID, "run-id", "", "the `ID` that labels the run's objects on an external hub")
	flags.StringVar(&f.shard, "shard", "", "run slice `I/N` of the fleet, I from 0, against an external hub")
	flags.StringSliceVar(&f.skip, "skip", nil, "in a folder, leave out the files of these `NAMES`, with or without their folder and extension")
	flags.StringVar(&f.profiles.cpu, "cpuprofile", "", "write a CPU profile to `FILE`")
	flags.StringVar(&f.profiles.heap, "memprofile", "", "write a heap profile to `FILE`")
	return c
}

func (p Process) run(ctx context.Context, f *runFlags, name string) (err error) {
	if f.shard != "" {
		index, count, _ := strings.Cut(f.shard, "/")
		var indexErr error
		f.Shard, indexErr = strconv.Atoi(index)
		if f.Shards, err = strconv.Atoi(count); indexErr != nil || err != nil || f.Shards < 1 {
			return fmt.Errorf("--shard %q: write it as I/N, such as 0/3", f.shard)
		}
	}
	stop, err := f.profiles.start()
	if err != nil {
		return err
	}
	defer stop()
	if isSuite(name) && f.publisher.namespace != "" {
		return errors.New("--publish takes one scenario, not a folder")
	}
	if isSuite(name) {
		return p.runSuite(ctx, f, name)
	}
	if len(f.skip) > 0 {
		p.say("warning: --skip %s matches nothing, since %s is not a folder of scenarios", strings.Join(f.skip, ","), name)
	}
	scenario, err := p.loadToRun(f, name)
	if err != nil {
		return err
	}
	if err := f.publisher.open(ctx, &f.Options); err != nil {
		return err
	}
	dir, undo, err := f.make(scenario.Name, ofRun, append(inputsOf(name, scenario), f.Kubeconfig), f.Dump...)
	if err != nil {
		return err
	}
	defer undo()
	if err := f.publisher.clear(ctx); err != nil {
		return err
	}
	run, err := p.runOne(ctx, f, scenario, dir, func(run *savedRun) {
		p.print(run.summary() + "\n" + reports.Plain(fmt.Sprintf("Reports are in %s. Next: %s\n", dir, commandLine("snosim", "explain", dir))))
	})
	if err := errors.Join(err, f.publisher.publish(ctx, dir)); err != nil {
		return err
	}
	return exitWith(run.exitCode())
}

// loadToRun also refuses flags that do not fit the scenario, which must not cost an old run its files.
func (p Process) loadToRun(f *runFlags, name string) (*scenarios.Scenario, error) {
	scenario, err := f.load(name)
	if err != nil {
		return nil, err
	}
	options := f.Options
	options.Embedded = p.Embedded
	if f.hold {
		options.Hold = func(*metrics.Result, string) {}
	}
	return scenario, errors.Join(sim.Check(scenario, options), plan.Open(scenario.Plan).CheckDump(f.Dump, f.Only))
}

// runOne runs a scenario and writes its reports. show is called once they are there.
func (p Process) runOne(ctx context.Context, f *runFlags, scenario *scenarios.Scenario, dir string, show func(*savedRun)) (*savedRun, error) {
	progress := newProgress(p.Err)
	defer progress.close()
	options := f.Options
	options.Out, options.Embedded, options.Progress, options.Say = dir, p.Embedded, progress.show, progress.say
	free := func() {}
	report := sync.OnceValues(func() (*savedRun, error) {
		progress.close()
		f.profiles.runEnded()
		free()
		run, err := writeReports(dir)
		if err == nil {
			show(run)
		}
		return run, err
	})
	if f.hold {
		options.Hold = func(_ *metrics.Result, kubeconfig string) {
			if _, err := report(); err == nil {
				p.announce(ctx.Done(), fmt.Sprintf("\nThe hub stays up until Ctrl-C:\n  export KUBECONFIG=%s\n", commandLine(kubeconfig)))
			}
		}
	}
	if planned := plan.Open(scenario.Plan); p.MakeRoom != nil && planned.Hub == plan.Fake && f.Only == nil {
		free = sync.OnceFunc(p.MakeRoom(len(planned.Members)))
		defer free()
	}
	result, err := sim.Run(ctx, scenario, options)
	if result == nil {
		return nil, failure(errors.Join(err, remove(filesIn(dir, ofRun))))
	}
	run, reportErr := report()
	return run, failure(errors.Join(err, reportErr))
}
