// Command snosim replays ACM/ZTP rollouts of single-node OpenShift clusters on one machine.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/snosim/snosim/cmd/snosim/internal/cli"
	"github.com/snosim/snosim/sim/embedded"
)

// version is set by `make dist`. Otherwise the module's version is used.
var version string

func main() {
	// A run allocates fast and, unless its fleet is large, keeps little. Never touched, this takes no
	// memory, and has the collector run as seldom as if the heap were that much larger.
	ballast := make([]byte, 384<<20)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	signal.Ignore(syscall.SIGPIPE) // a closed pipe must not skip the cleaning up
	code := cli.Main(ctx, cli.Process{Args: os.Args[1:], Out: os.Stdout, Err: os.Stderr, Version: version, Embedded: embedded.Start})
	stop()
	runtime.KeepAlive(ballast)
	os.Exit(code)
}
