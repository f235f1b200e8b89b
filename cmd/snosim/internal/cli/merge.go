package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/internal/history"
)

func (p Process) mergeCommand() *cobra.Command {
	var into folder
	c := &cobra.Command{
		Use: "merge RUN... --out FOLDER", Short: "Join the run folders of a run's shards into one", Args: takes(1, -1),
		Example: "  snosim merge results/shard-* --out results/all",
		RunE:    func(_ *cobra.Command, args []string) error { return p.merge(args, &into) },
	}
	into.register(c, "the merged run's `FOLDER` (default: a new one under runs/)")
	return c
}

func (p Process) merge(dirs []string, into *folder) error {
	var files []*history.File
	var inputs []string
	for _, dir := range dirs {
		file, err := history.Open(dir)
		if err != nil {
			return err
		}
		files = append(files, file)
		inputs = append(inputs, filepath.Join(dir, history.FileName), filepath.Join(dir, scenarioFile))
	}
	records, err := history.Merge(files)
	if err != nil {
		return err
	}
	dir, undo, err := into.make(files[0].Header.Scenario, ofRun, inputs)
	if err != nil {
		return err
	}
	defer undo()
	if err := saveMerged(dir, records, dirs[0]); err != nil {
		return failure(unsaved(dir, err))
	}
	run, err := writeReports(dir)
	if err != nil {
		return failure(err)
	}
	p.print(run.summary())
	return exitWith(min(exitInvalid, run.exitCode()))
}

func saveMerged(dir string, records []history.Record, shard string) error {
	writer, err := history.Create(dir)
	if err != nil {
		return err
	}
	writer.Write(records...)
	if scenario, readErr := os.ReadFile(filepath.Join(shard, scenarioFile)); readErr == nil {
		err = os.WriteFile(filepath.Join(dir, scenarioFile), scenario, 0o644)
	}
	return errors.Join(err, writer.Close())
}
