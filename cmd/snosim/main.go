// Command snosim replays ACM/ZTP rollouts of single-node OpenShift clusters on one machine.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/snosim/snosim/cmd/snosim/internal/cli"
	"github.com/snosim/snosim/sim/embedded"
)

// version is set by `make dist`. Otherwise the module's version is used.
var version string

func main() {
	tuneHeap()
	silenceKlog()
	pflag.CommandLine = pflag.NewFlagSet("", pflag.ContinueOnError) // the API server's packages put flags there, which cobra would offer
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A second signal ends the process at once. Not one that comes with the first, as from a wrapper that passes it on.
	context.AfterFunc(ctx, func() { time.AfterFunc(2*time.Second, stop) })
	signal.Ignore(syscall.SIGPIPE) // a closed pipe must not skip the cleaning up
	code := cli.Main(ctx, cli.Process{Args: os.Args[1:], Out: os.Stdout, Err: os.Stderr, Version: version, Embedded: embedded.Start, MakeRoom: makeRoom})
	stop()
	os.Exit(code)
}
