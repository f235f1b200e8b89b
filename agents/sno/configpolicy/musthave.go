package configpolicy

import (
	"cmp"

	"github.com/snosim/snosim/internal/agent/musthave"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// MustHave compares a cluster with one definition as an inform policy would, and so makes no request but dry runs.
// It resolves no template. A key without a name means any object that fits. It returns nil only if musthave is met.
func MustHave(c *kube.Client, site *reconcile.Site, kind *kube.Kind, key kube.Key, definition *kube.Part) []history.Mismatch {
	w := want{api.ConfigurationPolicy.New("", ""), kind, &api.ObjectTemplate{ComplianceType: api.MustHave, Definition: definition}, target{key, definition}}
	r := newEvaluation(c, site, w.policy).handle(kind, w.template, w.target)
	last := r.outcomes[len(r.outcomes)-1]
	if last.compliant {
		return nil
	}
	base := history.Mismatch{Problem: history.Missing, APIVersion: kind.APIVersion, Object: history.Ref{Kind: kind.Name, Namespace: key.Namespace, Name: key.Name}}
	live := w.nearest(c, r)
	if live == nil {
		return []history.Mismatch{base}
	}
	if found := w.fields(base, live, r.nameless); found != nil {
		return found
	}
	// Only the server saw a difference: it would keep a zero that the object lacks, or it does not know the field.
	base.Problem, base.Object.Name, base.Actual = history.Differs, live.Name, history.Absent
	field, wanted := firstLacking(kube.Without(definition.Map(), "metadata"), live.Tree())
	base.Field, base.Wanted = cmp.Or(field, "a field"), show(wanted)
	if kind.Is(api.Secret) {
		base.Wanted = history.Redacted
	} else {
		base.Says = last.message
	}
	return []history.Mismatch{base}
}

// nearest returns the object to tell the differences of, or nil.
func (w want) nearest(c *kube.Client, r result) *kube.Object {
	if !r.nameless {
		return c.Get(w.kind, kube.Key{Namespace: w.key.Namespace, Name: r.names[0]})
	}
	if all := c.List(w.kind, w.key.Namespace); len(all) > 0 {
		return all[0]
	}
	return nil
}

// firstLacking returns the path and the value of the first wanted field that is absent, or "".
func firstLacking(wanted, live any) (path string, value any) {
	for _, key := range kube.Keys(kube.Map(wanted)) {
		if kube.At(live, key) == nil {
			return key, kube.At(wanted, key)
		}
		if below, value := firstLacking(kube.At(wanted, key), kube.At(live, key)); below != "" {
			return key + "." + below, value
		}
	}
	for _, item := range kube.List(wanted) {
		_, partner := musthave.Partner(item, kube.List(live))
		if below, value := firstLacking(item, partner); partner != nil && below != "" {
			return below, value
		}
	}
	return "", nil
}
