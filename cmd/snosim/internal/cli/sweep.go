package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/reports"
	"github.com/snosim/snosim/sim"
)

const maxSweepRuns = 100_000

type sweepFlags struct {
	settings
	folder
	seeds, vary string
	parallel    int
}

func (p Process) sweepCommand() *cobra.Command {
	f := &sweepFlags{}
	c := &cobra.Command{
		Use: "sweep NAME|FILE", Short: "Run many seeds on the fake hub, and report failure rates and how to reproduce each finding", Args: takes(1, 1),
		Example: "  snosim sweep du-270-faults --seeds 1-100 --clusters 50\n  snosim sweep du-270 --seeds 1-5 --vary 'arrival.batch=[50, 100, 270]'",
		RunE:    func(c *cobra.Command, args []string) error { return p.sweep(c.Context(), f, args[0]) },
	}
	f.settings.register(c)
	f.folder.register(c, "also write sweep.json to this `FOLDER`")
	_ = c.Flags().MarkHidden("seed") // the flag exists
	c.Flags().StringVar(&f.seeds, "seeds", "1-10", "the `SEEDS`: numbers and ranges, such as 1-100 or 3,7,20-29")
	c.Flags().StringVar(&f.vary, "vary", "", "run each seed for every value of one setting, as `path=[A, B]`")
	c.Flags().IntVar(&f.parallel, "parallel", 0, "`N` runs at a time (default: one for each core)")
	return c
}

func parseSeeds(text string) (seeds []int64, err error) {
	for part := range strings.SplitSeq(text, ",") {
		from, to, _ := strings.Cut(strings.TrimSpace(part), "-")
		first, firstErr := strconv.ParseInt(from, 10, 62)
		last, lastErr := strconv.ParseInt(cmp.Or(to, from), 10, 62)
		if firstErr != nil || lastErr != nil || last < first || last-first+int64(len(seeds)) >= maxSweepRuns {
			return nil, fmt.Errorf("--seeds %q: give up to %d seeds, such as 1-100 or 3,7,20-29", text, maxSweepRuns)
		}
		for seed := first; seed <= last; seed++ {
			seeds = append(seeds, seed)
		}
	}
	return seeds, nil
}

// parseVary returns one setting for each value, or one empty setting.
func parseVary(text string) (settings []string, err error) {
	if text == "" {
		return []string{""}, nil
	}
	path, list, _ := strings.Cut(text, "=")
	if !strings.HasPrefix(strings.TrimSpace(list), "[") {
		list = "[" + list + "]"
	}
	documents, err := yamlfile.Parse("--vary", []byte(list))
	if err != nil || len(documents) != 1 || len(documents[0].Items) == 0 {
		return nil, errors.Join(fmt.Errorf("--vary %q: write it as path=[A, B]", text), err)
	}
	for _, item := range documents[0].Items {
		settings = append(settings, path+"="+cmp.Or(item.Text(), string(kube.OfTree(item.Tree()).JSON())))
	}
	return settings, nil
}

func (p Process) sweep(ctx context.Context, f *sweepFlags, name string) error {
	if f.command.Flags().Changed("seed") {
		p.say("warning: a sweep ignores --seed, and runs --seeds %s", f.seeds)
	}
	f.hub = cmp.Or(f.hub, "fake")
	seeds, err := parseSeeds(f.seeds)
	variants, varyErr := parseVary(f.vary)
	if err = errors.Join(err, varyErr); err != nil {
		return err
	}
	runs, inputs, err := p.planSweep(f, name, variants, seeds)
	if err != nil {
		return err
	}
	if f.path != "" {
		_, undo, err := f.make(name, ofSweep, inputs)
		if err != nil {
			return err
		}
		defer undo()
	}
	if err := p.runAll(ctx, f, name, runs); err != nil && ctx.Err() == nil {
		return failure(err)
	}
	sweep := reports.NewSweep(runs)
	p.print(sweep.String())
	if err := saveSweep(f.path, sweep); err != nil {
		return failure(err)
	}
	code := exitMet
	for _, run := range runs {
		if run.Result == nil {
			return exitWith(exitInterrupted)
		}
		code = max(code, codeOf(run.Result.Verdict))
	}
	return exitWith(code)
}

// planSweep checks each variant, and returns the runs to make and the files that they read.
func (p Process) planSweep(f *sweepFlags, name string, variants []string, seeds []int64) (runs []reports.SweepRun, inputs []string, err error) {
	for _, variant := range variants {
		scenario, err := f.load(name, variant)
		if err == nil {
			err = sim.Check(scenario, sim.Options{Embedded: p.Embedded})
		}
		if err != nil {
			return nil, nil, err
		}
		inputs = append(inputs, inputsOf(name, scenario)...)
		defects := defectsOf(&plan.Open(scenario.Plan).Spec)
		for _, seed := range seeds {
			words := append([]string{"snosim", "run", name, "--seed", strconv.FormatInt(seed, 10)}, f.args()...)
			if variant != "" {
				words = append(words, "--set", variant)
			}
			runs = append(runs, reports.SweepRun{Variant: variant, Seed: seed, Command: commandLine(words...), Defects: defects})
		}
	}
	return runs, inputs, nil
}

func saveSweep(dir string, sweep *reports.Sweep) error {
	if dir == "" {
		return nil
	}
	text, err := json.MarshalIndent(sweep, "", "  ")
	if err != nil {
		return err
	}
	return reports.WriteFiles(dir, map[string]string{sweepFile: string(text)})
}

// runAll fills in the results of the runs that are not interrupted.
func (p Process) runAll(ctx context.Context, f *sweepFlags, name string, runs []reports.SweepRun) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(max(0, f.parallel), runtime.GOMAXPROCS(0)))
	var saying sync.Mutex
	for i := 0; i < len(runs) && ctx.Err() == nil; i++ {
		group.Go(func() error {
			run := &runs[i]
			scenario, err := f.load(name, run.Variant, "seed="+strconv.FormatInt(run.Seed, 10))
			if err != nil {
				return err
			}
			result, err := sim.Run(ctx, scenario, sim.Options{Embedded: p.Embedded})
			if err == nil && ctx.Err() == nil {
				result.Outcomes, run.Result = nil, result
				saying.Lock()
				defer saying.Unlock()
				p.say("%s: %s, %d of %d converged", strings.TrimSpace(fmt.Sprint("seed ", run.Seed, " ", run.Variant)), result.Verdict, result.Clusters.Converged, result.Clusters.Total)
			}
			return err
		})
	}
	return group.Wait()
}
