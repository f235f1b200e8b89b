package configpolicy

import (
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const (
	reasonUpdateError = "K8s update template error"
	// conflictRetries bounds what the controller repeats without end, because no time passes here meanwhile.
	conflictRetries = 10
)

// written is a version of an object that an object template wrote. The controller takes it to comply without
// comparing it, so a list item that the server rewrites is not added again and again.
type written struct {
	template int
	uid      types.UID
	version  string
}

// mending is the check of one object that exists.
type mending struct {
	*evaluation
	*match
	kind *kube.Kind
	at   target
	// conflict is set if another writer came first.
	conflict bool
}

// check compares an object that exists, and under enforce mends it.
func (e *evaluation) check(kind *kube.Kind, t *api.ObjectTemplate, at target, live *kube.Object) (*kube.Object, []outcome) {
	if version := (written{e.index, live.UID, live.ResourceVersion}); slices.Contains(e.trusted, version) {
		e.written = append(e.written, version)
		return live, only(matches)
	}
	for retries := 0; ; retries++ {
		m := mending{evaluation: e, match: compare(t, at.definition, live, false, e.release.ServerCheck), kind: kind, at: at}
		transient := e.transient
		stored, outcomes := m.mend()
		if !m.conflict || !e.release.ServerCheck || retries == conflictRetries {
			return stored, outcomes
		}
		fresh, err := e.api.Do(kube.Request{Verb: kube.Get, Kind: kind, Object: live})
		if err != nil {
			return stored, outcomes
		}
		live, e.transient = fresh, transient
	}
}

func (m *mending) mend() (*kube.Object, []outcome) {
	if objection := m.objection(); objection != "" {
		return m.live, append(only(differs), *violation(reasonUpdateError, "%s", objection))
	}
	settled := only(matches)
	if m.statusDiffers {
		settled = only(differs)
	}
	asksServer := m.release.ServerCheck && !m.offline
	if !m.differs && (!asksServer || !m.inDoubt()) {
		return m.live, settled
	}
	merged, kept := m.merged()
	var err error
	if asksServer {
		var answer *kube.Object
		answer, err = m.send(kube.Request{Verb: kube.Update, Object: merged, DryRun: true})
		if err == nil && sameButLastApplied(answer, m.live) {
			return m.live, settled
		}
	}
	option := m.template.RecreateOption
	switch {
	case err != nil && !apierrors.IsInvalid(err):
		return m.live, m.failed(err, "Error issuing a dry run update request for the object `"+m.live.Name+"`, the error is")
	case !m.enforce:
		return m.live, only(differs)
	case strings.EqualFold(option, api.Always), strings.EqualFold(option, api.IfRequired) && err != nil:
		return m.recreate()
	case err != nil:
		return m.live, []outcome{*violation(reasonUpdateError, `%s cannot be updated, likely due to immutable fields not matching, `+
			`you may set spec["object-templates"][].recreateOption to recreate the object`, m.identity())}
	}
	return m.update(merged, kept)
}

// inDoubt reports whether only the server can tell if the object would change. It has nothing to say of
// a status that it neither takes nor has a schema for.
func (m *mending) inDoubt() bool {
	readsStatus := m.kind.Builtin || m.kind.Definition != nil || !m.kind.HasStatusSubresource
	return m.Assumed || m.statusAssumed && readsStatus
}

func sameButLastApplied(a, b *kube.Object) bool {
	a, b = a.Copy(), b.Copy()
	a.Annotations, b.Annotations = kube.Without(a.Annotations, lastApplied), kube.Without(b.Annotations, lastApplied)
	return a.SameContent(b)
}

func (m *mending) identity() string { return identify(m.kind, m.at.key) }

func (m *mending) send(r kube.Request) (*kube.Object, error) {
	r.Kind, r.Strict = m.kind, m.release.ServerCheck && r.Verb == kube.Update
	stored, err := m.write(r)
	m.conflict = apierrors.IsConflict(err)
	return stored, err
}

func (m *mending) update(merged *kube.Object, kept bool) (*kube.Object, []outcome) {
	stored, err := m.send(kube.Request{Verb: kube.Update, Object: merged})
	switch {
	case err != nil && !m.release.TerseMessages:
		return m.live, m.failed(err, "Error updating the object `"+m.live.Name+"`, the error is")
	case err != nil:
		return m.live, m.failed(err, m.identity()+" failed to update with the error")
	case kept:
		m.keptEntries = append(m.keptEntries, m.kind.Name+" "+stored.Key().String())
	}
	return stored, m.mended(stored)
}

func (m *mending) recreate() (*kube.Object, []outcome) {
	_, err := m.send(kube.Request{Verb: kube.Delete, Object: m.live})
	if err != nil && !apierrors.IsNotFound(err) {
		return m.live, m.after(*violation(reasonUpdateError, "%s failed to delete when recreating with the error %v", m.identity(), err))
	}
	stored, err := m.send(creation(m.at))
	switch {
	case apierrors.IsAlreadyExists(err):
		return m.live, m.after(*violation(reasonUpdateError,
			"%s timed out waiting for the object to delete during recreate, will retry on the next policy evaluation", m.identity()))
	case err != nil:
		return m.live, m.failed(err, m.identity()+" failed to recreate with the error")
	}
	return stored, m.mended(stored)
}

func (m *mending) mended(stored *kube.Object) []outcome {
	if m.statusDiffers {
		return m.after(only(differs)[0])
	}
	if m.release.ServerCheck {
		m.written = append(m.written, written{m.index, stored.UID, stored.ResourceVersion})
	}
	return m.after(only(updated)[0])
}

// after puts the mismatch, if the comparison found one, before what came of it.
func (m *mending) after(o outcome) []outcome {
	if m.differs {
		return append(only(differs), o)
	}
	return []outcome{o}
}

func (m *mending) failed(err error, lead string) []outcome {
	switch {
	case strings.Contains(err.Error(), "strict decoding error:"):
		return []outcome{*violation(reasonUpdateError, "Error validating the object %s, the error is `%v`", m.live.Name, err)}
	case apierrors.IsNotFound(err):
		return m.after(*violation(reasonUpdateError, "`%s` is not present and must be created", m.kind.Name))
	}
	return m.after(*violation(reasonUpdateError, "%s `%v`", lead, err))
}
