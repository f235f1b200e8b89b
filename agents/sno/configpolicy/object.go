package configpolicy

import (
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// result is what became of one target. An enforced fix has two outcomes: the violation, then the fix.
type result struct {
	namespace string
	names     []string
	nameless  bool
	outcomes  []outcome
}

func (e *evaluation) handle(kind *kube.Kind, t *api.ObjectTemplate, at target) result {
	if at.key.Name == "" {
		return e.handleNameless(kind, t, at)
	}
	r := result{namespace: e.shownNamespace(at), names: []string{at.key.Name}}
	live, forbidden := e.get(kind, at.key), t.ComplianceType.Is(api.MustNotHave)
	created := false
	switch {
	case forbidden && live == nil:
		r.outcomes = only(absentAsWanted)
	case forbidden && !e.enforce:
		r.outcomes = only(present)
	case forbidden:
		r.outcomes = e.delete(kind, live)
	case live == nil && !e.enforce:
		r.outcomes = only(absent)
	case live == nil:
		live, r.outcomes = e.create(kind, at)
		created = live != nil
		if created && e.templates != nil {
			e.made = append(e.made, objectID{kind, at.key})
		}
	default:
		created = e.createdByPolicy(live) // and still is, if it is recreated
		live, r.outcomes = e.check(kind, t, at, live)
	}
	e.relate(kind, at.key, live, created, r.outcomes[len(r.outcomes)-1])
	return r
}

// shownNamespace is the namespace that messages name: the definition's, even for a kind that has none.
func (e *evaluation) shownNamespace(at target) string {
	if at.key.Namespace == "" && e.release.TerseMessages {
		return headerOf(at.definition).namespace
	}
	return at.key.Namespace
}

func (e *evaluation) handleNameless(kind *kube.Kind, t *api.ObjectTemplate, at target) result {
	r := result{namespace: e.shownNamespace(at), nameless: true}
	all, forbidden := e.list(kind, at.key.Namespace), t.ComplianceType.Is(api.MustNotHave)
	fitting := slices.DeleteFunc(slices.Clone(all), func(o *kube.Object) bool { return !e.fitsUnnamed(t, at.definition, o) })
	switch {
	case len(fitting) == 1: // it is then looked at more strictly, as if named, but never enforced
		defer func(enforce bool) { e.enforce = enforce }(e.enforce)
		e.enforce = false
		return e.handle(kind, t, target{fitting[0].Key(), at.definition})
	case len(fitting) > 0 && forbidden:
		r.outcomes = only(present)
	case len(fitting) > 0:
		r.outcomes = only(matches)
	case forbidden:
		r.outcomes = only(absentAsWanted)
	case len(all) > 0:
		r.outcomes = only(differs)
	default:
		r.outcomes = only(absent)
	}
	for _, o := range fitting {
		r.names = append(r.names, o.Name)
		e.relate(kind, o.Key(), nil, false, r.outcomes[0])
	}
	if len(fitting) == 0 {
		e.relate(kind, kube.Key{Namespace: at.key.Namespace, Name: "-"}, nil, false, r.outcomes[0])
	}
	return r
}

func (e *evaluation) fitsUnnamed(t *api.ObjectTemplate, definition *kube.Part, live *kube.Object) bool {
	m := compare(t, definition, live, true, false)
	return !m.differs && !m.statusDiffers
}

// write sends a request, and notes a failure that only time can mend.
func (e *evaluation) write(r kube.Request) (*kube.Object, error) {
	stored, err := e.api.Do(r)
	switch creates := r.Verb == kube.Create; {
	case err == nil:
		e.wrote = e.wrote || !r.DryRun
	case apierrors.HasStatusCause(err, kube.CausePassing):
		e.transient = true
	case creates && (apierrors.IsNotFound(err) || apierrors.IsForbidden(err)):
		e.read(api.Namespace, kube.Key{Name: r.Object.Namespace})
	case creates && r.Object.ResourceVersion != "": // the server calls its refusal an internal error
	case !kube.Refused(err):
		e.transient = true
	}
	return stored, err
}

func (e *evaluation) create(kind *kube.Kind, at target) (*kube.Object, []outcome) {
	r := creation(at)
	r.Kind, r.Strict = kind, e.release.ServerCheck
	o, err := e.write(r)
	id := identify(kind, kube.Key{Namespace: e.shownNamespace(at), Name: at.key.Name})
	_, hasStatus := at.definition.Map()["status"]
	switch {
	case err != nil:
		return nil, append(only(absent), *violation("K8s creation error", "%s is missing, and cannot be created, reason: `%v`", id, err))
	case hasStatus && e.release.TerseMessages:
		return o, append(only(absent), *violation("K8s creation success, status unchecked",
			"%s was created successfully, the status of the object will be verified in the next evaluation", id))
	}
	return o, append(only(absent), only(created)...)
}

func (e *evaluation) delete(kind *kube.Kind, live *kube.Object) []outcome {
	if !live.Deleting() {
		if _, err := e.write(kube.Request{Verb: kube.Delete, Kind: kind, Object: live}); err != nil {
			return []outcome{*violation("K8s deletion error", "%s exists, and cannot be deleted, reason: `%v`", identify(kind, live.Key()), err)}
		}
	}
	return only(deleted)
}
