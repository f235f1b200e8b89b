package configpolicy

import (
	"slices"
	"strings"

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
	r := result{namespace: at.key.Namespace, names: []string{at.key.Name}}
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
	default:
		live, r.outcomes = e.check(kind, t, at, live)
	}
	e.relate(kind, at.key, live, created, r.outcomes[len(r.outcomes)-1])
	return r
}

func (e *evaluation) handleNameless(kind *kube.Kind, t *api.ObjectTemplate, at target) result {
	r := result{namespace: at.key.Namespace, nameless: true}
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
	m := compare(t, definition.Map(), live, true, false)
	return !m.differs && !m.statusDiffers
}

// objectOf returns a definition as the object to create. The fleet shares its Parts.
func objectOf(at target) (*kube.Object, error) {
	shared, err := kube.ObjectOf(at.definition)
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	o := shared.Copy()
	o.Namespace, o.Name, o.ResourceVersion = at.key.Namespace, at.key.Name, ""
	return o, nil
}

// write sends a request, and notes a failure that only time can mend.
func (e *evaluation) write(verb kube.Verb, kind *kube.Kind, o *kube.Object, dryRun bool) (*kube.Object, error) {
	stored, err := e.api.Do(kube.Request{Verb: verb, Kind: kind, Object: o, DryRun: dryRun, Strict: e.release.ServerCheck})
	switch {
	case err == nil:
		e.wrote = e.wrote || !dryRun
	case verb == kube.Create && (apierrors.IsNotFound(err) || apierrors.IsForbidden(err)):
		e.read(api.Namespace, kube.Key{Name: o.Namespace})
	case !kube.Refused(err):
		e.transient = true
	}
	return stored, err
}

func (e *evaluation) create(kind *kube.Kind, at target) (*kube.Object, []outcome) {
	o, err := objectOf(at)
	if err == nil {
		o, err = e.write(kube.Create, kind, o, false)
	}
	_, hasStatus := at.definition.Map()["status"]
	switch {
	case err != nil:
		return nil, append(only(absent), *violation("K8s creation error", "%s is missing, and cannot be created, reason: `%v`", identify(kind, at.key), err))
	case hasStatus && e.release.TerseMessages:
		return o, append(only(absent), *violation("K8s creation success, status unchecked",
			"%s was created successfully, the status of the object will be verified in the next evaluation", identify(kind, at.key)))
	}
	return o, append(only(absent), only(created)...)
}

func (e *evaluation) delete(kind *kube.Kind, live *kube.Object) []outcome {
	if !live.Deleting() {
		if _, err := e.write(kube.Delete, kind, live, false); err != nil {
			return []outcome{*violation("K8s deletion error", "%s exists, and cannot be deleted, reason: `%v`", identify(kind, live.Key()), err)}
		}
	}
	return only(deleted)
}

const reasonUpdateError = "K8s update template error"

// check compares an object that exists, and under enforce mends it.
func (e *evaluation) check(kind *kube.Kind, t *api.ObjectTemplate, at target, live *kube.Object) (*kube.Object, []outcome) {
	if objection := checkMetadata(at.definition.Map()); objection != "" {
		return live, append(only(differs), *violation(reasonUpdateError, "%s", objection))
	}
	m := compare(t, at.definition.Map(), live, false, e.release.ServerCheck)
	settled := only(matches)
	if m.statusDiffers {
		settled = only(differs)
	}
	if !m.differs && (!m.assumed || !e.release.ServerCheck) {
		return live, settled
	}
	merged, err := m.merged()
	if err == nil && e.release.ServerCheck && !e.offline {
		var answer *kube.Object
		if answer, err = e.write(kube.Update, kind, merged, true); err == nil && answer.SameContent(live) {
			return live, settled
		}
	} else if !m.differs {
		return live, settled
	}
	recreate := strings.EqualFold(t.RecreateOption, api.Always) || strings.EqualFold(t.RecreateOption, api.IfRequired) && apierrors.IsInvalid(err)
	switch {
	case err != nil && !apierrors.IsInvalid(err):
		return live, e.updateFailed(kind, live, err, true)
	case !e.enforce:
		return live, only(differs)
	case recreate:
		return e.recreate(kind, at, live)
	case err != nil:
		return live, []outcome{*violation(reasonUpdateError, `%s cannot be updated, likely due to immutable fields not matching, `+
			`you may set spec["object-templates"][].recreateOption to recreate the object`, identify(kind, at.key))}
	}
	return e.update(kind, m, merged)
}

func (e *evaluation) update(kind *kube.Kind, m *match, merged *kube.Object) (*kube.Object, []outcome) {
	stored, err := e.write(kube.Update, kind, merged, false)
	if err != nil {
		return m.live, e.updateFailed(kind, m.live, err, false)
	}
	if m.kept {
		e.keptEntries = append(e.keptEntries, kind.Name+" "+stored.Key().String())
	}
	switch {
	case m.statusDiffers:
		return stored, append(only(differs), only(differs)...)
	case !m.differs:
		return stored, only(updated)
	}
	return stored, append(only(differs), only(updated)...)
}

func (e *evaluation) recreate(kind *kube.Kind, at target, live *kube.Object) (*kube.Object, []outcome) {
	if _, err := e.write(kube.Delete, kind, live, false); err != nil {
		return live, e.updateFailed(kind, live, err, false)
	}
	stored, outcomes := e.create(kind, at)
	if stored == nil {
		return live, outcomes[1:]
	}
	return stored, append(only(differs), only(updated)...)
}

func (e *evaluation) updateFailed(kind *kube.Kind, live *kube.Object, err error, dryRun bool) []outcome {
	switch {
	case strings.Contains(err.Error(), "strict decoding error:"):
		return []outcome{*violation(reasonUpdateError, "Error validating the object %s, the error is `%v`", live.Name, err)}
	case dryRun:
		return []outcome{*violation(reasonUpdateError, "Error issuing a dry run update request for the object `%s`, the error is `%v`", live.Name, err)}
	case !e.release.TerseMessages:
		return []outcome{*violation(reasonUpdateError, "Error updating the object `%s`, the error is `%v`", live.Name, err)}
	}
	return append(only(differs), *violation(reasonUpdateError, "%s failed to update with the error `%v`", identify(kind, live.Key()), err))
}
