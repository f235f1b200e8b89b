package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/internal/backdrop"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube/parcel"
	"github.com/snosim/snosim/metrics"
)

type mergeFlags struct {
	folder
	kubeconfig, namespace, runID string
}

func (p Process) mergeCommand() *cobra.Command {
	var f mergeFlags
	c := &cobra.Command{
		Use: "merge RUN... --out FOLDER", Short: "Join a run's shards into one run folder, from their folders or from the hub",
		Example: "  snosim merge results/shard-* --out results/all\n  snosim merge --kubeconfig hub.kubeconfig --run-id snosim-load-270 --out results/all",
		Args: func(c *cobra.Command, args []string) error {
			if f.kubeconfig != "" || f.runID != "" {
				return takes(0, 0)(c, args)
			}
			return takes(1, -1)(c, args)
		},
		RunE: func(c *cobra.Command, args []string) error { return p.merge(c.Context(), &f, args) },
	}
	f.register(c, "the merged run's `FOLDER` (default: a new one under runs/)")
	c.Flags().StringVar(&f.kubeconfig, "kubeconfig", "", "in place of folders, take what the shards published on the hub of this kubeconfig `FILE`")
	c.Flags().StringVar(&f.runID, "run-id", "", "the `ID` of that run")
	c.Flags().StringVar(&f.namespace, "namespace", "default", "the `NAMESPACE` that they published in")
	return c
}

// savedShard is a run folder, or what a shard published of one.
type savedShard struct {
	files   fs.FS
	history func() (*history.File, error)
}

func shardIn(dir string) savedShard {
	return savedShard{os.DirFS(filepath.Clean(dir)), func() (*history.File, error) { return history.Open(dir) }}
}

func publishedShard(p parcel.Parcel) savedShard {
	return savedShard{p, func() (file *history.File, err error) {
		content, err := fs.ReadFile(p, history.FileName)
		if err == nil {
			file, err = history.Read(content)
		}
		if err != nil {
			return nil, fmt.Errorf("shard %d on the hub: %w", p.Shard, err)
		}
		return file, nil
	}}
}

func (f *mergeFlags) shards(ctx context.Context, dirs []string) (shards []savedShard, err error) {
	for _, dir := range dirs {
		shards = append(shards, shardIn(dir))
	}
	if shards != nil {
		return shards, nil
	}
	box, err := openBox(f.kubeconfig, f.namespace, f.runID)
	if err != nil {
		return nil, err
	}
	parcels, err := box.Fetch(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot read the results on the hub: %w", err)
	}
	if parcels == nil {
		return nil, fmt.Errorf("no shard of the run %s has left results in the namespace %s: wait until its pods have ended, and read their logs", f.runID, f.namespace)
	}
	for _, p := range parcels {
		shards = append(shards, publishedShard(p))
	}
	return shards, nil
}

func (p Process) merge(ctx context.Context, f *mergeFlags, dirs []string) error {
	shards, err := f.shards(ctx, dirs)
	if err != nil {
		return err
	}
	header, records, err := join(shards)
	if err != nil {
		return err
	}
	if header.Inputs == nil {
		p.say("warning: these shards did not record their inputs, so it is not known that their policies and settings were the same")
	}
	inputs := []string{f.kubeconfig}
	for _, dir := range dirs {
		inputs = append(inputs, filepath.Join(dir, history.FileName), filepath.Join(dir, scenarioFile))
	}
	dir, undo, err := f.make(header.Scenario, ofRun, inputs)
	if err != nil {
		return err
	}
	defer undo()
	if err := saveMerged(dir, records, shards); err != nil {
		return failure(unsaved(dir, err))
	}
	run, err := writeReports(dir)
	if err != nil {
		return failure(err)
	}
	p.print(run.summary())
	return exitWith(min(exitInvalid, run.exitCode()))
}

// join returns one shard's header, and the history of all.
func join(shards []savedShard) (*history.Header, []history.Record, error) {
	var files []*history.File
	var unmet []history.ShardExpectation
	for _, s := range shards {
		file, err := s.history()
		if err != nil {
			return nil, nil, err
		}
		unmet = append(unmet, unmetIn(file)...)
		file, err = s.history() // its records can be read only once
		if err != nil {
			return nil, nil, err
		}
		files = append(files, file)
	}
	if files[0].Header.Inputs == nil {
		unmet = notOfTheWhole(unmet, len(files))
	}
	slices.SortStableFunc(unmet, func(a, b history.ShardExpectation) int { return a.Shard - b.Shard })
	records, err := history.Merge(files, unmet...)
	return files[0].Header, records, err
}

// unmetIn judges a shard alone. One that was cut short spoils the run by its verdict.
func unmetIn(file *history.File) (unmet []history.ShardExpectation) {
	review := metrics.Review(file)
	for _, e := range review.Expectations {
		if !e.Met && review.Verdict == metrics.Failed {
			unmet = append(unmet, history.ShardExpectation{Shard: file.Header.Shard, Expression: e.Expression, Measured: e.Measured})
		}
	}
	return unmet
}

// notOfTheWhole leaves out what no shard met, such as a count of the fleet. Older shards were written
// to be judged by that only together, and a saved run keeps its verdict.
func notOfTheWhole(unmet []history.ShardExpectation, shards int) []history.ShardExpectation {
	count := map[string]int{}
	for _, e := range unmet {
		count[e.Expression]++
	}
	return slices.DeleteFunc(unmet, func(e history.ShardExpectation) bool { return count[e.Expression] == shards })
}

func saveMerged(dir string, records []history.Record, shards []savedShard) error {
	writer, err := history.Create(dir)
	if err != nil {
		return err
	}
	writer.Write(records...)
	if scenario, readErr := fs.ReadFile(shards[0].files, scenarioFile); readErr == nil {
		err = os.WriteFile(filepath.Join(dir, scenarioFile), scenario, 0o644)
	}
	return errors.Join(err, writer.Close(), joinedSpells(shards).Save(dir))
}

func joinedSpells(shards []savedShard) *backdrop.Record {
	records := make([]*backdrop.Record, len(shards))
	for i, s := range shards {
		records[i], _ = backdrop.Read(s.files) // without it, the report says that the times are the planned ones
	}
	return backdrop.Join(records)
}
