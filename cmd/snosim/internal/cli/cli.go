// Package cli is the snosim command: its flags, streams and exit codes. It does not link the API
// server, so its tests are quick.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/sim"
)

// The exit codes.
const (
	exitMet         = 0
	exitNotMet      = 1
	exitBadInput    = 2
	exitInvalid     = 3
	exitInterrupted = 130
)

// Process is all that the command gets from outside.
type Process struct {
	Args     []string
	Out, Err io.Writer
	Version  string
	Embedded hosted.Start
	// MakeRoom, if set, fits the process's heap to a fleet on the fake hub, until free is called.
	MakeRoom func(clusters int) (free func())
}

// exit is an error that carries its exit code. Without a cause, all has been said.
type exit struct {
	code  int
	cause error
}

func (e exit) Error() string { return fmt.Sprint(e.cause) }

func exitWith(code int) error {
	if code == exitMet {
		return nil
	}
	return exit{code: code}
}

// failure marks an error that is not the user's, unless it says that it is. Unmarked errors are bad usage or input.
func failure(err error) error {
	if err == nil || sim.BadInput(err) {
		return err
	}
	return exit{exitInvalid, err}
}

func codeOf(verdict string) int {
	switch verdict {
	case metrics.Passed:
		return exitMet
	case metrics.Failed:
		return exitNotMet
	case metrics.Interrupted:
		return exitInterrupted
	}
	return exitInvalid
}

// exitOf tells how a command ends that returned the error, which may be nil.
func exitOf(ctx context.Context, err error) exit {
	if err == nil {
		return exit{code: exitMet}
	}
	e := exit{exitBadInput, err}
	errors.As(err, &e)
	if ctx.Err() != nil && e.cause != nil {
		return exit{exitInterrupted, errors.New("interrupted")}
	}
	return e
}

// Main runs one command line, and returns its exit code. ctx ends on an interrupt.
func Main(ctx context.Context, p Process) int {
	out := &output{to: p.Out}
	p.Out = out
	root := p.root()
	root.SetArgs(p.Args)
	root.SetOut(p.Out)
	root.SetErr(p.Err)
	e := exitOf(ctx, root.ExecuteContext(ctx))
	if e.cause != nil && !errors.Is(e.cause, out.err) {
		p.say("%v", e.cause)
	}
	if out.err != nil {
		p.say("cannot write to standard output: %v", out.err)
		return exitInvalid
	}
	return e.code
}

func (p Process) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "snosim",
		Short: "Replay ACM/ZTP rollouts of single-node OpenShift clusters on one machine",
		Long: `snosim replays an ACM/ZTP rollout of single-node OpenShift clusters (SNOs) on one machine. It tells
how many clusters converged, how long each step took, and why the others did not.

Exit codes: 0 expectations met; 1 not met; 2 bad usage or input, and nothing ran; 3 the run is
invalid or snosim failed; 130 interrupted.`,
		Example: `  snosim run du-270 --hub fake
  snosim init my-repository/ --out rollout.yaml && snosim run rollout.yaml`,
		SilenceUsage: true, SilenceErrors: true, Version: p.version(),
	}
	root.SetVersionTemplate("{{.Version}}")
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error { return fmt.Errorf("%w (see %s --help)", err, c.CommandPath()) })
	root.AddCommand(
		p.runCommand(), p.planCommand(), p.sweepCommand(), p.listCommand(), p.validateCommand(), p.initCommand(), p.schemaCommand(), p.renderCommand(), p.evalCommand(),
		p.explainCommand(), p.reportCommand(), p.compareCommand(), p.mergeCommand(), p.hubCommand(), p.cleanCommand(), p.jobCommand(),
		&cobra.Command{
			Use: "version", Short: "Print the version", Example: "  snosim version", Args: cobra.NoArgs,
			Run: func(*cobra.Command, []string) { p.print(p.version()) },
		},
	)
	return root
}

func (p Process) version() string {
	module := "devel"
	if info, ok := debug.ReadBuildInfo(); ok {
		module = cmp.Or(info.Main.Version, module)
	}
	return fmt.Sprintf("snosim %s (%s, %s/%s)\n", cmp.Or(p.Version, module), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// takes checks the number of arguments; most is -1 for any.
func takes(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s\nfor example:\n%s", c.UseLine(), c.Example)
		}
		return nil
	}
}
