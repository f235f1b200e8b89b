package remote

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/clock"

	"github.com/snosim/snosim/internal/kube"
)

// reflectorBackoff and backoffReset are those of client-go's reflector, which does not export them.
var reflectorBackoff = wait.Backoff{Duration: 800 * time.Millisecond, Factor: 2, Jitter: 1, Cap: 30 * time.Second, Steps: math.MaxInt}

const backoffReset = 2 * time.Minute

// feed keeps one scope of the cache current, as a reflector does.
// client-go's informers would take twice the memory, which a fleet of them cannot spare.
type feed struct {
	Scope
	cluster  *Cluster
	identity string
	// from is the version that the cache has reached. It is empty while the scope must be listed.
	from string
	// backoff is nil until the first failure.
	backoff wait.DelayFunc
	// denied: OnAccess has last heard of an error.
	denied bool

	// Under the cluster's feedsMu: whether a watch is open, and else since when none has worked, and why.
	open    bool
	since   time.Time
	failure error
}

// Follow loads the scopes and keeps them current until the cluster's context is done, on goroutines of running.
// It fails if a first list does.
func (c *Cluster) Follow(running *sync.WaitGroup, identity string, scopes ...Scope) error {
	for _, scope := range scopes {
		c.markWatched(scope.Kind)
		from, err := c.Load(identity, scope)
		if err != nil {
			return err
		}
		f := c.newFeed(identity, scope)
		f.from = from
		running.Go(f.run)
	}
	return nil
}

// Sync is Follow as an agent's informers do it: a first list that fails is tried again. It
// returns once every scope is loaded, or when ctx, which bounds only this wait, is done.
func (c *Cluster) Sync(ctx context.Context, running *sync.WaitGroup, identity string, scopes ...Scope) {
	for _, scope := range scopes { // in turn, so that all share the first one's socket
		f, loaded := c.newFeed(identity, scope), make(chan struct{})
		running.Go(func() {
			f.load()
			close(loaded)
			f.run()
		})
		select {
		case <-loaded:
		case <-ctx.Done():
			return
		}
	}
}

// FollowWhenServed is Follow for a kind that the server may not serve yet. It returns when the context is done.
func (c *Cluster) FollowWhenServed(identity string, scope Scope) {
	f := c.newFeed(identity, scope)
	f.load()
	f.run()
}

// Blind returns the longest time for which some followed scope has now had no watch, and the cause. It is 0 while all have one.
func (c *Cluster) Blind() (longest time.Duration, cause error) {
	c.feedsMu.Lock()
	defer c.feedsMu.Unlock()
	for _, f := range c.feeds {
		if blind := time.Since(f.since); !f.open && blind >= longest {
			longest, cause = blind, fmt.Errorf("watching %s: %w", f.Kind.Plural, f.failure)
		}
	}
	return longest, cause
}

// followedWider reports whether a scope with labels overlaps, at a key, one without. Only
// that one can tell an object that was deleted from one that lost a label.
func (c *Cluster) followedWider(scope Scope, key kube.Key) bool {
	if scope.Labels == "" {
		return false
	}
	c.feedsMu.Lock()
	defer c.feedsMu.Unlock()
	return slices.ContainsFunc(c.feeds, func(f *feed) bool { return f.Labels == "" && f.Kind.Is(scope.Kind) && f.spans(key) })
}

var errNotOpen = errors.New("the server has not taken the watch")

func (c *Cluster) newFeed(identity string, scope Scope) *feed {
	c.markWatched(scope.Kind)
	f := &feed{Scope: scope, cluster: c, identity: identity, since: time.Now(), failure: errNotOpen}
	c.feedsMu.Lock()
	defer c.feedsMu.Unlock()
	c.feeds = append(c.feeds, f)
	return f
}

// load lists the scope until that works, or the cluster's context is done.
func (f *feed) load() {
	for f.cluster.ctx.Err() == nil {
		from, err := f.cluster.list(retries{}, f.identity, f.Scope)
		if err == nil {
			f.from = from
			return
		}
		f.backOff(err)
	}
}

// run watches until the cluster's context is done. Only a version that the server no longer has costs a new list.
func (f *feed) run() {
	for f.cluster.ctx.Err() == nil {
		err := f.watch()
		f.cluster.countThrottled(err)
		switch {
		case err == nil:
		case f.from == "" && cannotStream(err):
			f.load()
		case needsList(err):
			f.from = ""
			f.backOff(err)
		default:
			f.backOff(err)
		}
	}
}

func (f *feed) backOff(failure error) {
	f.note(func() { f.failure = failure })
	if apierrors.IsForbidden(failure) || apierrors.IsUnauthorized(failure) {
		f.tellAccess(failure)
	}
	if f.backoff == nil {
		f.backoff = reflectorBackoff.DelayWithReset(clock.RealClock{}, backoffReset)
	}
	asked, _ := retryAfter(failure)
	f.cluster.sleep(max(asked, f.backoff()))
}

func (f *feed) tellAccess(denial error) {
	if f.cluster.OnAccess != nil && (denial != nil || f.denied) {
		f.cluster.OnAccess(f.Scope, denial)
	}
	f.denied = denial != nil
}

// note changes what Blind reads.
func (f *feed) note(change func()) {
	f.cluster.feedsMu.Lock()
	defer f.cluster.feedsMu.Unlock()
	change()
}
