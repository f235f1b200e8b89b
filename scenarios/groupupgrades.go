package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
)

func isGroupUpgrade(m manifest.Manifest) bool {
	return api.GroupUpgrade.Describes(m.APIVersion, m.Kind)
}

// groupTrial is a hub in memory that holds only ImageBasedGroupUpgrades.
type groupTrial struct {
	*loader
	hub *kube.Client
	// revision holds those that came with the policies.
	revision []manifest.Manifest
}

// tryGroupUpgrades takes the ImageBasedGroupUpgrades through the timeline, because their CRD refuses most changes.
func (l *loader) tryGroupUpgrades() {
	if len(l.problems) > 0 { // a fault in a field would be told twice
		return
	}
	t := &groupTrial{loader: l, hub: fakecluster.New(l.hubKinds(), &clock.Stepped{}).Client("")}
	t.switchTo(l.Manifests)
	inOrder := slices.SortedStableFunc(slices.Values(l.Actions), func(a, b plan.Action) int { return cmp.Compare(a.Time, b.Time) })
	for _, a := range inOrder {
		if a.Policies != nil {
			t.switchTo(a.Revision)
		}
		for _, s := range l.steps {
			if s.step == a.Step && a.Target == plan.OnHub && isGroupUpgrade(s.Manifest) {
				t.take(s)
			}
		}
	}
}

func (t *groupTrial) switchTo(revision []manifest.Manifest) {
	next := slices.DeleteFunc(slices.Clone(revision), func(m manifest.Manifest) bool { return !isGroupUpgrade(m) })
	for _, m := range t.revision {
		if !slices.ContainsFunc(next, func(kept manifest.Manifest) bool { return kept.Key() == m.Key() }) {
			t.report(m, t.hub.Delete(m.Object))
		}
	}
	t.revision = next
	for _, m := range next {
		if held := t.hub.Get(api.GroupUpgrade, m.Key()); held != nil {
			_, err := t.hub.Update(held.WithSpec(m.Spec))
			t.report(m, err)
		} else {
			t.report(m, t.hub.Ensure(api.Namespace.New("", m.Namespace), m.Object))
		}
	}
}

func (t *groupTrial) take(s stepObject) {
	o, err := kube.FromTree(kube.Expand(s.Tree(), "cluster", nil))
	switch {
	case err != nil:
	case s.step.Delete != nil:
		err = t.hub.Delete(o)
	case t.hub.Get(api.GroupUpgrade, o.Key()) != nil:
		_, err = t.hub.Apply(o)
	case s.step.Apply != nil:
		err = t.hub.Ensure(api.Namespace.New("", o.Namespace), o)
	}
	t.report(s.Manifest, err)
}

func (t *groupTrial) report(m manifest.Manifest, err error) {
	if err == nil {
		return
	}
	at, hint := m.At, ""
	if cause, found := apierrors.StatusCause(err, metav1.CauseTypeFieldValueInvalid); found {
		at, hint = m.Locate(fields.ParsePath(cause.Field)...), groupHint(cause.Message)
	}
	t.problems.Add(at, fmt.Sprintf("the hub refuses %s: %s", m.Ref(), t.Scrub.Replace(err.Error())), hint)
}

func groupHint(cause string) string {
	switch {
	case strings.Contains(cause, api.BadPlan):
		return "a plan is Prep, Upgrade and FinalizeUpgrade in that order, with AbortOnFailure as a step between; or Prep and then Abort; or Rollback and FinalizeRollback"
	case strings.Contains(cause, "append only"):
		return "give the whole plan, with its earlier steps as they were"
	case strings.Contains(cause, "is immutable"):
		return "delete it first, or make one of another name"
	}
	return ""
}
