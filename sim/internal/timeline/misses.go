package timeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Miss is a step that was taken, and hit nothing.
type Miss struct {
	At      yamlfile.Position
	Cluster string
	// Why completes "it hit nothing:".
	Why string
}

// aim is something that a step set out to delete or to start, for one cluster or for the hub.
type aim struct {
	action  *plan.Action
	cluster string
	missing string
}

// aimed notes such a try. One hit makes up for all misses, so a step that is repeated or retried is not held to each.
func (t *Timeline) aimed(a *plan.Action, cluster, missing string, hit bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	key := aim{a, cluster, missing}
	if _, known := t.hits[key]; !known {
		t.aims = append(t.aims, key)
	}
	t.hits[key] = t.hits[key] || hit
}

// Misses returns the steps that hit nothing, each with the first few things that it missed on a cluster.
func (t *Timeline) Misses() (misses []Miss) {
	const mostTold = 3
	for i := range t.Plan.Actions {
		if a := &t.Plan.Actions[i]; a.Assert == nil && t.selectsNone(a) {
			misses = append(misses, Miss{a.At, "", "it selects no cluster on which to " + purpose(a)})
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	told := map[aim]int{}
	for _, key := range t.aims {
		step := aim{action: key.action, cluster: key.cluster}
		if !t.hits[key] && told[step] < mostTold {
			told[step]++
			misses = append(misses, Miss{key.action.At, key.cluster, key.missing})
		}
	}
	return misses
}

// selectsNone is true in one shard only, so that it is told once.
func (t *Timeline) selectsNone(a *plan.Action) bool {
	return a.Clusters != nil && len(a.Chosen) == 0 && t.Leads
}

// purpose says what a step is to do, as in "delete ConfigMap default/site".
func purpose(a *plan.Action) string {
	verb := "apply"
	switch {
	case a.Policies != nil:
		return "switch to other policies"
	case a.Remove:
		return "remove the cluster"
	case a.Claim:
		return "claim a cluster"
	case a.Delete != nil:
		verb = "delete"
	case a.Patch != nil:
		verb = "patch"
	}
	const mostNamed = 3
	var names []string
	for _, tree := range a.Objects {
		names = append(names, manifest.RefOf(tree).String())
	}
	if len(names) > mostNamed {
		names = slices.Concat(names[:mostNamed], []string{fmt.Sprint(len(names)-mostNamed, " more")})
	}
	return verb + " " + strings.Join(names, ", ")
}

func nothingTo(verb string, o *kube.Object) string {
	return fmt.Sprintf("there is no %s %s to %s", o.Kind, o.Key(), verb)
}
