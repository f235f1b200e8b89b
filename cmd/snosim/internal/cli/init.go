package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/cmd/snosim/internal/starter"
)

func (p Process) initCommand() *cobra.Command {
	var out string
	var sourceCRs []string
	c := &cobra.Command{
		Use: "init [PATH...]", Short: "Write a scenario for a repository's root, or for its folders of policies and of sites",
		Example: "  snosim init\n  snosim init ~/ztp --out rollout.yaml\n  snosim init policies siteconfig --source-crs ~/source-crs",
		RunE: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				paths = []string{"du"}
			}
			name := strings.Trim(fileName(strings.TrimSuffix(filepath.Base(out), filepath.Ext(out))), "-")
			scenario, err := starter.Write(starter.Request{Paths: paths, SourceCRs: sourceCRs, Name: cmp.Or(name, "rollout"), Dir: filepath.Dir(out)})
			if err != nil {
				return err
			}
			return p.deliver(scenario, out)
		},
	}
	c.Flags().StringVar(&out, "out", "scenario.yaml", "the `FILE` to write, which must be new; - for standard output")
	c.Flags().StringArrayVar(&sourceCRs, "source-crs", nil, sourceCRsUsage)
	return c
}

func (p Process) deliver(scenario *starter.Scenario, out string) error {
	if out == "-" {
		p.print(scenario.Text)
		return nil
	}
	if err := writeNew(out, scenario.Text); err != nil {
		return err
	}
	for _, line := range scenario.Summary {
		p.say("%s", line)
	}
	p.sayNotes(scenario.Built)
	p.say("Wrote %s. Next: %s", out, commandLine("snosim", "run", out))
	return nil
}

func writeNew(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return fmt.Errorf("%w: choose another --out", err)
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return failure(errors.Join(err, os.Remove(path)))
	}
	return nil
}
