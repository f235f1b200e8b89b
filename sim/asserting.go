package sim

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/agents/sno/configpolicy"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/remote"
	"github.com/snosim/snosim/sim/internal/dump"
	"github.com/snosim/snosim/sim/internal/fault"
	"github.com/snosim/snosim/sim/internal/timeline"
)

// mostDiffering is how many objects of one look are recorded field by field.
const mostDiffering = 10

func (r *run) answerAsserts(context.Context) error {
	r.timeline.Assert = r.assert
	return nil
}

// assert takes a look past the faults and the observer, so that one which finds what it wants leaves no trace.
func (r *run) assert(look timeline.Look) {
	place := fault.Hub
	if look.Target == plan.OnSNO {
		place = look.Cluster
	}
	cluster, obstacle := r.reach(place)
	if obstacle != "" {
		r.recordAssert(look.Action, look.Cluster, &history.Assert{Obstacle: obstacle})
		return
	}
	seen, differing := &history.Assert{}, 0
	for _, wanted := range look.Wanted {
		mismatches, err := r.compare(place, cluster, wanted)
		if err != nil {
			r.recordAssert(look.Action, look.Cluster, &history.Assert{Obstacle: history.Unanswered, Error: err.Error()})
			return
		}
		if mismatches != nil {
			differing++
		}
		if differing <= mostDiffering {
			seen.Mismatches = append(seen.Mismatches, mismatches...)
		}
	}
	seen.More = max(0, differing-mostDiffering)
	if differing > 0 {
		r.recordAssert(look.Action, look.Cluster, seen)
	}
}

func (r *run) recordAssert(a *plan.Action, cluster string, seen *history.Assert) {
	seen.Line = a.At.Line
	r.observer.Record(cluster, &history.Advice{Source: a.At.String(), Message: fmt.Sprintf("The assert on line %d was not met.", a.At.Line), Assert: seen})
}

// reach returns the API of the hub or of an SNO, or why nobody could ask it now.
func (r *run) reach(place string) (kube.Cluster, history.Obstacle) {
	cluster := r.hub.Cluster
	if place != fault.Hub {
		s := r.snos[place]
		if s == nil {
			return nil, history.NoSNO
		}
		if !s.up.Load() {
			return nil, history.NotInstalled
		}
		cluster = s.cluster
	}
	if r.isDown(place) || r.isHub(place) && r.isDown(fault.Hub) {
		return nil, history.Down
	}
	return cluster, ""
}

func (r *run) isDown(place string) bool {
	health, _ := r.faults.Health(place, history.Timeline)
	return health.Down
}

func (r *run) isHub(place string) bool {
	return place == fault.Hub || r.snos[place].Install == history.SelfManaged
}

// compare returns how a cluster differs from one wanted object.
func (r *run) compare(place string, cluster kube.Cluster, wanted map[string]any) ([]history.Mismatch, error) {
	apiVersion, ref := kube.Text(wanted, "apiVersion"), manifest.RefOf(wanted)
	kind := cluster.Lookup(apiVersion, ref.Kind)
	if kind == nil {
		return []history.Mismatch{{Problem: history.NotServed, APIVersion: apiVersion, Object: ref}}, nil
	}
	key := kube.Key{Name: ref.Name}
	if kind.Namespaced {
		key.Namespace = cmp.Or(ref.Namespace, "default")
	}
	reader, err := r.current(place, cluster, remote.Scope{Kind: kind, Namespace: key.Namespace, Name: key.Name})
	if err != nil {
		return nil, err
	}
	client := &kube.Client{Reader: reader, Identity: history.Timeline, Handler: cluster.Handle}
	mismatches := configpolicy.MustHave(client, r.lookingSite(place), kind, key, kube.OfTree(wanted))
	if mismatches != nil {
		r.withhold(place, reader.Get(kind, kube.Key{Namespace: key.Namespace, Name: mismatches[0].Object.Name}), mismatches)
	}
	return mismatches, nil
}

// current returns a reader that is up to date on a scope. A real hub's cache holds only some of Kubernetes'
// own kinds, and what it holds decides the run, so those are read from the server into a cache of their own.
func (r *run) current(place string, cluster kube.Reader, scope remote.Scope) (kube.Reader, error) {
	// A hub that manages itself keeps its CRDs, and its own add-ons' Events, beside the server.
	beside := scope.Kind.Is(api.CRD) && r.hub.local != nil || scope.Kind.Is(api.Event) && place != fault.Hub
	if r.hub.remote == nil || !r.isHub(place) || !scope.Kind.Builtin || beside {
		return cluster, nil
	}
	fresh := remote.New(r.hub.requests, r.hub.remote.Connection, r.hub.kinds)
	fresh.KeepEvents()
	_, err := fresh.Load(history.Timeline, scope)
	return fresh, err
}

// withhold takes out what was found in an object, unless a dump would show it too.
// The observer alone would miss a Secret's value within a policy's text, and one of another cluster on the hub.
func (r *run) withhold(place string, live *kube.Object, mismatches []history.Mismatch) {
	if live == nil {
		return
	}
	shown := dump.Shown(live, r.secretsIn(place, live))
	if kube.SameTree(shown, dump.Shown(live, nil)) {
		return
	}
	text := kube.Readable(shown)
	for i := range mismatches {
		m := &mismatches[i]
		m.Says = ""
		if m.Actual != history.Absent && !strings.Contains(text, m.Actual) {
			m.Actual = history.Redacted
		}
	}
}

// closeAsserts records those that never looked, or not as often as they should.
func (r *run) closeAsserts() {
	for _, u := range r.timeline.Unlooked() {
		r.recordAssert(u.Action, u.Cluster, &history.Assert{Obstacle: u.Obstacle})
	}
	for _, a := range r.Actions {
		if a.Assert != nil && r.Only != nil && len(a.Chosen) > 0 && !slices.ContainsFunc(r.Only, a.Chosen.Has) {
			message := fmt.Sprintf("The assert on line %d was left out: --only names none of its clusters.", a.At.Line)
			r.observer.Record("", &history.Advice{Source: a.At.String(), Message: message})
		}
	}
}
