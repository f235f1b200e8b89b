// Package timeline does what people and pipelines do in a rollout: it applies policies, hands
// clusters to the hub batch by batch, and takes a scenario's steps. Like Argo CD, it retries.
package timeline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/snosim/snosim/agents/hub/siteconfig"
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// Timeline is one run's timeline.
type Timeline struct {
	Plan  *plan.Plan
	Epoch clock.Time
	// Own are the clusters that this process runs. Leads is false in a shard that leaves the hub's own objects to another.
	Own   []plan.Member
	Leads bool
	// SNO returns a client of an SNO, or nil while it is not installed.
	SNO func(cluster string) *kube.Client
	// Assert takes a look, and records what is amiss.
	Assert func(Look)

	env      *reconcile.Env
	members  map[string]*plan.Member
	revision []manifest.Manifest
	// templates are the SiteConfig operator's own.
	templates []*kube.Object

	mu sync.Mutex
	// open holds the arrivals and steps that are not finished.
	open map[kube.Key]*task
	last clock.Time
	// taken has the times of those that have begun.
	taken map[kube.Key][]result.Spell
	// aims lists what steps set out to delete, and hits says which of that was there.
	aims []aim
	hits map[aim]bool
}

type task struct {
	repeats int
	// tried and err are of the repetition in hand.
	tried bool
	err   error
}

// Failure is a step that could not be taken.
type Failure struct {
	At      yamlfile.Position
	Cluster string
	Err     error
	// Purpose completes "it was to".
	Purpose string
}

const arrival = "arrival"

// Agent returns the timeline as something that a loop can run. Call it once.
func (t *Timeline) Agent() reconcile.Agent {
	t.members, t.open, t.revision = map[string]*plan.Member{}, map[kube.Key]*task{}, t.Plan.Manifests
	t.templates, t.hits = siteconfig.Templates(t.Plan.Behaviour), map[aim]bool{}
	t.taken = map[kube.Key][]result.Spell{}
	var keys []kube.Key
	for i := range t.Own {
		t.members[t.Own[i].Name], keys = &t.Own[i], append(keys, kube.Key{Namespace: arrival, Name: t.Own[i].Name})
	}
	for i, a := range t.Plan.Actions {
		step := stepName(i)
		if a.Clusters == nil && t.Leads {
			keys = append(keys, kube.Key{Namespace: step})
		}
		for _, cluster := range a.Chosen {
			if t.members[cluster] != nil && !a.Claim {
				keys = append(keys, kube.Key{Namespace: step, Name: cluster})
			}
		}
	}
	for _, key := range keys {
		t.open[key] = &task{}
	}
	return reconcile.Agent{Name: history.Timeline, Start: func(env *reconcile.Env) []reconcile.Controller {
		t.env = env
		return []reconcile.Controller{{Initial: keys, Reconcile: t.reconcile}}
	}}
}

func stepName(index int) string { return fmt.Sprintf("step %05d", index) }

func indexOf(key kube.Key) int {
	index, _ := strconv.Atoi(strings.TrimPrefix(key.Namespace, "step ")) // stepName wrote it
	return index
}

func (t *Timeline) actionOf(key kube.Key) *plan.Action { return &t.Plan.Actions[indexOf(key)] }

// dueAt returns when a step is next due, after some repetitions.
func dueAt(a *plan.Action, repeats int) time.Duration {
	return a.Time.D() + time.Duration(repeats)*a.Every.D()
}

func (t *Timeline) reconcile(key kube.Key) (time.Duration, error) {
	t.mu.Lock()
	current := t.open[key]
	t.mu.Unlock()
	member, times := t.members[key.Name], 1
	var due time.Duration
	do := func() (time.Duration, error) { return 0, t.arrive(member) }
	if key.Namespace == arrival {
		due = member.Arrives
	} else {
		a := t.actionOf(key)
		due, times = dueAt(a, current.repeats), max(1, a.Times)
		do = func() (time.Duration, error) { return t.take(a, member, current.repeats+1) }
	}
	if left := t.env.Left(t.Epoch.Add(due)); left > 0 {
		return left, nil
	}
	if key.Namespace != arrival && t.followsUntried(key, due) {
		return time.Millisecond, nil
	}
	again, err := do()
	t.mu.Lock()
	defer t.mu.Unlock()
	current.tried, current.err = true, err
	if err == nil || kube.Refused(err) {
		t.noteTaken(key, current.repeats)
	}
	if again > 0 {
		return again, nil
	} else if err != nil && !kube.Refused(err) {
		return 10 * time.Second, nil
	}
	// The observer has seen a refusal, so it needs no note here. An assert has no effect for the run to wait for.
	if key.Namespace != arrival && t.actionOf(key).Assert == nil {
		t.last = t.env.Now()
	}
	current.repeats++
	current.tried = false
	if current.repeats < times {
		return time.Millisecond, nil
	}
	delete(t.open, key)
	return 0, nil
}

// Pending reports whether anything is still to be done, and when the last step was.
func (t *Timeline) Pending() (pending bool, last clock.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.open) > 0, t.last
}

// openSteps returns the steps that are not finished, in order. It needs the lock.
func (t *Timeline) openSteps() (keys []kube.Key) {
	for key := range t.open {
		if key.Namespace != arrival {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, kube.Key.Compare)
	return keys
}

// Failures returns the steps, other than asserts, that were not finished when the run ended.
func (t *Timeline) Failures() (failures []Failure) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, key := range t.openSteps() {
		if a := t.actionOf(key); a.Assert == nil {
			failures = append(failures, Failure{a.At, key.Name, t.open[key].err, purpose(a)})
		}
	}
	return failures
}

// Prepare applies the policies, and all else that must be there before the first cluster.
// A refusal is reported as a problem of the input.
func (t *Timeline) Prepare(hub *kube.Client) error {
	var problems yamlfile.Problems
	for _, m := range t.Plan.Manifests {
		if err := put(hub, m.Object); err != nil {
			problems.Add(m.At, fmt.Sprintf("the hub refuses %s: %s", m.Ref(), t.Plan.Scrub.Replace(err.Error())), "")
		}
	}
	for i := range t.Plan.Fleet {
		if g := &t.Plan.Fleet[i]; g.Install == history.Pool {
			problems.Take(g.At, hub.Ensure(poolOf(g)...))
		}
	}
	return problems.Err()
}

// put makes an object be as written, keeping the labels that others gave it.
func put(hub *kube.Client, o *kube.Object) error {
	kind := hub.Lookup(o.APIVersion, o.Kind)
	if kind == nil || hub.Get(kind, o.Key()) == nil || kind.Is(api.Namespace) {
		return hub.Ensure(o)
	}
	existing := hub.Get(kind, o.Key())
	next := existing.WithLabels(o.Labels)
	next.Annotations, next.Spec, next.Rest = o.Annotations, o.Spec, o.Rest
	return reconcile.Err(hub.Save(existing, next))
}
