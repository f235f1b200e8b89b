package rehearse

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
	"github.com/snosim/snosim/sim/internal/dump"
)

// watch follows one SNO through the change.
type watch struct {
	cluster string
	sno     kube.Reader
	// policies, those of them that were compliant, and held are as they were when it began.
	policies, compliant []string
	held                map[objectID]*holding

	mu      sync.Mutex
	touched map[objectID]*touched
}

type objectID struct {
	kind kube.KindID
	key  kube.Key
}

// touched is an object that was written during the change.
type touched struct {
	// before and after are nil where it did not exist.
	before, after *kube.Object
	// asked are the fields that were written as the user asked. What controllers derive in the same object
	// is no part of the change, and may be a digest of a Secret's value.
	asked fields
	// last is when it was last written so, or showed another version.
	last history.Time
}

func newWatch(cluster string, sno kube.Reader) *watch {
	w := &watch{cluster: cluster, sno: sno, touched: map[objectID]*touched{}}
	w.held = w.holdings()
	for _, policy := range w.ownPolicies() {
		w.policies = append(w.policies, policy.Name)
		if api.StateOf(policy) == api.Compliant {
			w.compliant = append(w.compliant, policy.Name)
		}
	}
	return w
}

// ownPolicies leaves out TALM's copies.
func (w *watch) ownPolicies() []*kube.Object {
	return slices.DeleteFunc(w.sno.List(api.Policy, w.cluster), func(policy *kube.Object) bool {
		return !policy.Live() || policy.Labels[api.CopyOfLabel] != ""
	})
}

func (w *watch) changed(c kube.Change, at history.Time) {
	object := c.Latest()
	if isMachinery(c.Kind, object) {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	id := objectID{c.Kind.ID, object.Key()}
	t := w.touched[id]
	if t == nil {
		t = &touched{before: c.Old}
		w.touched[id] = t
	}
	t.after = c.New
	asked := reconcile.NotStatus(c) && (api.EnforcesPolicies(c.Writer) || c.Kind.Is(api.ImageBasedUpgrade))
	if asked {
		t.asked = t.asked.with(c)
	}
	if asked || versionOf(c.Old) != versionOf(c.New) {
		t.last = at
	}
}

// isMachinery tells the objects by which policies work from those that they are about.
func isMachinery(kind *kube.Kind, o *kube.Object) bool {
	return kind.Is(api.Event) || kind.Is(api.Lease) || kind.Is(api.InstallPlan) ||
		kind.Is(api.Policy) && api.IsReplica(o) || o.Labels[api.ParentPolicyLabel] != ""
}

// version is the part of a status that says what an upgrade has come to.
type version struct{ field, value string }

func versionOf(o *kube.Object) version {
	switch {
	case o == nil:
	case api.Subscription.Describes(o.APIVersion, o.Kind):
		return version{"status.installedCSV", kube.Text(o.Status.Tree(), "installedCSV")}
	case api.ClusterVersion.Describes(o.APIVersion, o.Kind):
		return version{"status.history[0].version", api.CompletedVersion(o)}
	}
	return version{}
}

// outcome returns how the SNO now differs from what it was.
func (w *watch) outcome(secretsIn func(*kube.Object) []secret.Scope) (c change.Cluster) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, id := range slices.SortedFunc(maps.Keys(w.touched), objectID.compare) {
		t := w.touched[id]
		if edits := t.edits(secretsIn); len(edits) > 0 {
			c.Edits = append(c.Edits, edits...)
			c.Last = max(c.Last, t.last)
		}
	}
	c.Left = w.left(secretsIn)
	var now []string
	for _, policy := range w.ownPolicies() {
		now = append(now, policy.Name)
	}
	c.Gained, c.Lost = without(now, w.policies), without(w.policies, now)
	return c
}

func (id objectID) compare(other objectID) int {
	a, b := id.kind.Value(), other.kind.Value()
	return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.Group, b.Group), id.key.Compare(other.key))
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

func (t *touched) edits(secretsIn func(*kube.Object) []secret.Scope) (edits []change.Edit) {
	object := cmp.Or(t.after, t.before)
	from, to := versionOf(t.before), versionOf(t.after)
	if object == nil || t.asked == nil && from == to {
		return nil
	}
	scopes := secretsIn(object)
	if t.asked != nil {
		edits = t.asked.differences(sideOf(t.before, scopes), sideOf(t.after, scopes))
	}
	if from != to && t.after != nil {
		edits = append(edits, change.Edit{
			Place: change.Place{Field: cmp.Or(to.field, from.field)}, From: shownVersion(t.before, scopes), To: shownVersion(t.after, scopes),
		})
	}
	for i := range edits {
		edits[i].Object, edits[i].Created = shownRef(object, scopes), t.before == nil
	}
	return edits
}

func shownVersion(o *kube.Object, scopes []secret.Scope) string {
	if versionOf(o).value == "" {
		return absent
	}
	// A version follows from the spec, so it would tell of a Secret's value there.
	if !kube.SameTree(dump.Shown(o, scopes), dump.Shown(o, nil)) {
		return history.Redacted
	}
	return versionOf(o).value
}

func shownRef(o *kube.Object, scopes []secret.Scope) history.Ref {
	ref := history.RefOf(o)
	for _, scope := range scopes {
		ref = scope.Ref(ref)
	}
	return ref
}
