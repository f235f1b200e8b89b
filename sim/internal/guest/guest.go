// Package guest runs a caller's controller on a goroutine, on the terms that package child gives a process.
package guest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/internal/result"
)

// Controller is one controller. Its methods are for one goroutine.
type Controller struct {
	// Identity is the agent that it replaces; Place its SNO, or empty for the hub.
	Identity, Place string
	// Run is called at each start, with copies of Configs, and must return when ctx is done.
	Run     func(ctx context.Context, configs []*rest.Config) error
	Configs []*rest.Config
	// Patience is how long it may take to make its first request, and to return.
	Patience time.Duration
	// OnExit is called if it ends unasked.
	OnExit func(error)

	current  *life
	down     bool
	restarts int
	requests atomic.Int64
}

// life is one call of Run.
type life struct {
	cancel context.CancelFunc
	// heard is closed at its first request, and ended once failure is set.
	heard, ended chan struct{}
	failure      error
	// told: OnExit has heard of the failure.
	told bool
}

func (c *Controller) name() string { return strings.TrimPrefix(c.Place+"-"+c.Identity, "-") }

// errorf keeps only the text of the controller's own errors, which must not pass for the run's.
func (c *Controller) errorf(format string, args ...any) error {
	return fmt.Errorf("the controller %s %s", c.name(), fmt.Sprintf(format, args...))
}

// Start starts the controller and waits for its first request.
func (c *Controller) Start(ctx context.Context) error {
	c.launch(ctx)
	select {
	case <-c.current.heard:
		return nil
	case <-c.current.ended:
		return c.current.failure
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(c.Patience):
		return c.errorf("made no request within %s", c.Patience)
	}
}

func (c *Controller) launch(ctx context.Context) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	l := &life{cancel: cancel, heard: make(chan struct{}), ended: make(chan struct{})}
	c.current = l
	configs := c.configsFor(ctx, l)
	go func() {
		returned := false
		var err error
		defer func() {
			asked := ctx.Err() != nil
			switch cause := recover(); {
			case cause != nil:
				l.failure = c.errorf("panicked: %v\n%s", cause, debug.Stack())
			case !returned:
				l.failure = c.errorf("ended its goroutine without returning, as t.Fatal does")
			case !asked:
				l.failure = c.errorf("returned before it was stopped: %v", cmp.Or(err, errors.New("no error")))
			}
			cancel()
			if !asked {
				l.told = true
				c.OnExit(l.failure)
			}
			close(l.ended)
		}()
		err = c.Run(ctx, configs)
		returned = true
	}()
}

// configsFor returns access that ends with ctx. What a stopped controller has left running is then as dead as a killed process.
func (c *Controller) configsFor(ctx context.Context, l *life) (configs []*rest.Config) {
	hear := sync.OnceFunc(func() { close(l.heard) })
	count := func() {
		c.requests.Add(1)
		hear()
	}
	for _, config := range c.Configs {
		config = rest.CopyConfig(config)
		config.Wrap(func(next http.RoundTripper) http.RoundTripper { return gate{next, ctx.Err, count} })
		configs = append(configs, config)
	}
	return configs
}

// gate counts requests, and lets none through once stopped gives an error.
type gate struct {
	next    http.RoundTripper
	stopped func() error
	count   func()
}

func (g gate) RoundTrip(r *http.Request) (*http.Response, error) {
	err := g.stopped()
	if err == nil {
		g.count()
		return g.next.RoundTrip(r)
	}
	if r.Body != nil {
		_ = r.Body.Close() // nothing was read
	}
	return nil, fmt.Errorf("snosim has stopped this controller: %w", err)
}

// Stop ends the controller, and waits for it to return. What it returns then is no failure, for its requests have been cut off.
func (c *Controller) Stop() error {
	l := c.current
	if l == nil {
		return nil
	}
	c.current = nil
	l.cancel()
	select {
	case <-l.ended:
		if l.told {
			return nil
		}
		return l.failure
	case <-time.After(c.Patience):
		return c.errorf("did not return within %s of its context's end", c.Patience)
	}
}

// KeepDown stops the controller when a fault begins, and starts it again when that ends.
func (c *Controller) KeepDown(ctx context.Context, down bool) error {
	if down == c.down {
		return nil
	}
	c.down = down
	if down {
		return c.Stop()
	}
	c.restarts++
	c.launch(ctx)
	return nil
}

// Usage has no CPU or memory: those of one goroutine cannot be told from the rest of the process.
func (c *Controller) Usage() result.Process {
	return result.Process{Name: c.name(), Requests: int(c.requests.Load()), Restarts: c.restarts}
}
