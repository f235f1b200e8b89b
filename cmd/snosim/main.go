// Command snosim replays ACM/ZTP rollouts of single-node OpenShift clusters on one machine.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/snosim/snosim/cmd/snosim/internal/cli"
	"github.com/snosim/snosim/sim/embedded"
)

// version is set by `make dist`. Otherwise the module's version is used.
var version string

// A run allocates fast and, unless its fleet is large, keeps little. Ballast is never touched, so it
// takes no memory, and has the collector run as seldom as if the heap were that much larger.
const ballastBytes = 256 << 20

func main() {
	pflag.CommandLine = pflag.NewFlagSet("", pflag.ContinueOnError) // the API server's packages put flags there, which cobra would offer
	ballast := make([]byte, ballastBytes)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	signal.Ignore(syscall.SIGPIPE) // a closed pipe must not skip the cleaning up
	code := cli.Main(ctx, cli.Process{Args: os.Args[1:], Out: os.Stdout, Err: os.Stderr, Version: version, Embedded: embedded.Start})
	stop()
	runtime.KeepAlive(ballast)
	os.Exit(code)
}
