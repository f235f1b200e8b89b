package remote

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/testkit/fakeserver"
)

// follower is a cache that follows the ConfigMaps of namespace "a" on a server of its own.
type follower struct {
	*Cluster
	t        *testing.T
	server   *fakeserver.Server
	outsider *kube.Client
	// beforeAnswer, if set, holds back the answer to each write.
	beforeAnswer func()

	heardMu sync.Mutex
	heard   []kube.Change
}

func follow(t *testing.T, existing ...string) *follower {
	t.Helper()
	f := &follower{t: t, server: fakeserver.New()}
	f.outsider = f.server.Outsider()
	for _, name := range []string{"a", "b"} {
		testkit.Check(t, f.outsider.Ensure(api.Namespace.New("", name)))
	}
	for _, name := range existing {
		f.create(f.outsider, name)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	t.Cleanup(func() {
		cancel()
		running.Wait()
		f.server.Close()
	})
	f.Cluster = New(ctx, Connection{Host: f.server.URL, Requests: f, Watches: f.server.Client().Transport}, f.server.Kinds)
	f.OnChange = func(c kube.Change) {
		f.heardMu.Lock()
		defer f.heardMu.Unlock()
		f.heard = append(f.heard, c)
	}
	testkit.Check(t, f.Follow(&running, "follower", Scope{Kind: api.ConfigMap, Namespace: "a"}))
	return f
}

func (f *follower) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := f.server.Client().Transport.RoundTrip(r)
	if r.Method != http.MethodGet && f.beforeAnswer != nil {
		f.beforeAnswer()
	}
	return response, err
}

func (f *follower) create(client *kube.Client, name string) *kube.Object {
	f.t.Helper()
	o, err := client.Create(api.ConfigMap.New("a", name))
	testkit.Check(f.t, err)
	return o
}

func (f *follower) stored(name string) *kube.Object {
	return f.outsider.Get(api.ConfigMap, kube.Key{Namespace: "a", Name: name})
}

func (f *follower) relabel(name string) {
	f.t.Helper()
	_, err := f.outsider.Update(f.stored(name).WithLabels(map[string]string{"changed": "yes"}))
	testkit.Check(f.t, err)
}

// catchUp returns the changes heard, once the cache has all that the server has so far.
// A watch delivers in order, so it waits for a marker to come and go.
func (f *follower) catchUp() []kube.Change {
	f.t.Helper()
	marker := f.create(f.outsider, "marker")
	testkit.Eventually(f.t, "the marker", func() bool { return f.Get(api.ConfigMap, marker.Key()) != nil })
	testkit.Check(f.t, f.outsider.Delete(marker))
	testkit.Eventually(f.t, "the marker to go", func() bool { return f.Get(api.ConfigMap, marker.Key()) == nil })
	testkit.SameObjects(f.t, "the cache", f.outsider.List(api.ConfigMap, "a"), f.List(api.ConfigMap, ""))
	f.heardMu.Lock()
	defer f.heardMu.Unlock()
	return slices.DeleteFunc(slices.Clone(f.heard), func(c kube.Change) bool { return c.Latest().Name == marker.Name })
}

func (f *follower) mustHaveHeard(want ...string) {
	f.t.Helper()
	var got []string
	for _, c := range f.catchUp() {
		line := "update "
		if c.Old == nil {
			line = "create "
		} else if c.New == nil {
			line = "delete "
		}
		line += c.Latest().Name
		if c.Writer != "" {
			line += " by " + c.Writer
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("heard %q, want %q", got, want)
	}
}

func TestAWatchBringsTheChangesOfItsScopeInOrder(t *testing.T) {
	t.Parallel()
	f := follow(t, "listed")
	testkit.Check(t, f.outsider.Ensure(api.ConfigMap.New("b", "elsewhere")))
	f.create(f.outsider, "watched")
	f.relabel("listed")
	testkit.Check(t, f.outsider.Delete(f.stored("watched")))
	f.mustHaveHeard("create listed", "create watched", "update listed", "delete watched")
}

func TestAnExpiredWatchListsAgain(t *testing.T) {
	t.Parallel()
	f := follow(t, "changed", "deleted", "kept")
	f.server.Lose(func() {
		f.relabel("changed")
		testkit.Check(t, f.outsider.Delete(f.stored("deleted")))
	})
	f.mustHaveHeard("create changed", "create deleted", "create kept", "update changed", "delete deleted")
}

func TestABrokenWatchGoesOnFromWhereItWas(t *testing.T) {
	t.Parallel()
	f := follow(t)
	f.catchUp()
	f.server.CloseClientConnections()
	testkit.Check(t, f.outsider.Delete(f.create(f.outsider, "brief"))) // which a list would not show
	f.mustHaveHeard("create brief", "delete brief")
}

func TestAnAnswerThatTheWatchOvertookChangesNothing(t *testing.T) {
	t.Parallel()
	for meanwhile, change := range map[string]func(*follower){
		"update own": func(f *follower) { f.relabel("own") },
		"delete own": func(f *follower) { testkit.Check(f.t, f.outsider.Delete(f.stored("own"))) },
	} {
		t.Run(meanwhile, func(t *testing.T) {
			f := follow(t)
			var lags atomic.Int32
			f.OnWatchLag = func(time.Duration) { lags.Add(1) }
			f.beforeAnswer = func() {
				change(f)
				f.catchUp()
			}
			f.create(f.Client("me"), "own")
			f.mustHaveHeard("create own by me", meanwhile)
			if lags.Load() != 1 {
				t.Errorf("%d watch lags for one write", lags.Load())
			}
		})
	}
}

// churn creates, changes and deletes a few objects that others write too, from what its client last saw of them.
func churn(client *kube.Client, writer int) error {
	for turn := range 150 {
		key := kube.Key{Namespace: "a", Name: strconv.Itoa((turn + writer) % 4)}
		var err error
		switch o := client.Get(api.ConfigMap, key); {
		case o == nil:
			_, err = client.Create(api.ConfigMap.New(key.Namespace, key.Name))
		case turn%7 == 0:
			err = client.Delete(o)
		default:
			_, err = client.Update(o.WithLabels(map[string]string{"turn": fmt.Sprint(writer, "-", turn)}))
		}
		if err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) && !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	return nil
}

func TestTheCacheFollowsWritersThatRace(t *testing.T) {
	t.Parallel()
	f := follow(t)
	var writers errgroup.Group
	for i, client := range []*kube.Client{f.Client("one"), f.Client("two"), f.Client("three"), f.outsider} {
		writers.Go(func() error { return churn(client, i) })
	}
	testkit.Check(t, writers.Wait())
	changes, held := f.catchUp(), map[kube.Key]*kube.Object{}
	for i, c := range changes {
		key := c.Latest().Key()
		if c.Old != held[key] || c.Old != nil && c.New != nil && version(c.New) <= version(c.Old) {
			t.Fatalf("change %d of %s does not follow from the one before", i, key)
		}
		held[key] = c.New
	}
	if len(held) != 4 {
		t.Errorf("heard of %d objects, want 4", len(held))
	}
}
