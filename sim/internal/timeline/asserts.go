package timeline

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

// Look is one repetition of an assert, for one cluster or, with none, for the hub.
type Look struct {
	*plan.Action
	Cluster string
	// Wanted are the step's objects, with their placeholders filled in.
	Wanted []map[string]any
}

// Unlooked is an assert that was not taken as often as it should be.
type Unlooked struct {
	*plan.Action
	Cluster  string
	Obstacle history.Obstacle
}

// assert looks once, and does not retry: an assert is about one moment.
func (t *Timeline) assert(a *plan.Action, cluster string, n int) {
	look := Look{Action: a, Cluster: cluster}
	for _, tree := range a.Objects {
		look.Wanted = append(look.Wanted, kube.Expand(numbered(tree, n), cluster, nil))
	}
	t.Assert(look)
}

func numbered(tree map[string]any, n int) map[string]any {
	return kube.Map(kube.MapText(tree, func(text string) string { return strings.ReplaceAll(text, "${n}", strconv.Itoa(n)) }))
}

// followsUntried reports whether a step must wait for one above it that is due no later, because one of the two is an
// assert and the other a change. On a paced clock, timers for one moment may fire in any order.
func (t *Timeline) followsUntried(key kube.Key, due time.Duration) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	asserts := t.actionOf(key).Assert != nil
	for i := range indexOf(key) {
		earlier := &t.Plan.Actions[i]
		if (earlier.Assert != nil) == asserts {
			continue
		}
		clusters := []string{"", key.Name}
		if key.Name == "" {
			clusters = append(clusters, earlier.Chosen...)
		}
		untried := func(cluster string) bool {
			open := t.open[kube.Key{Namespace: stepName(i), Name: cluster}]
			return open != nil && !open.tried && dueAt(earlier, open.repeats) <= due
		}
		if slices.ContainsFunc(clusters, untried) {
			return true
		}
	}
	return false
}

// Unlooked returns the asserts that select no cluster, and those that were still due when the run ended.
func (t *Timeline) Unlooked() (unlooked []Unlooked) {
	for i := range t.Plan.Actions {
		if a := &t.Plan.Actions[i]; a.Assert != nil && t.selectsNone(a) {
			unlooked = append(unlooked, Unlooked{a, "", history.NoCluster})
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, key := range t.openSteps() {
		if a := t.actionOf(key); a.Assert != nil {
			unlooked = append(unlooked, Unlooked{a, key.Name, history.RunEnded})
		}
	}
	return unlooked
}
