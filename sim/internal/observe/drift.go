package observe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// Recheck evaluates a template on an SNO without a write. It reports whether the SNO meets it, and what that rests on.
type Recheck func(cluster string, template *kube.Object) (met bool, reads []tmpl.Read)

// LookForDrift records which templates say Compliant of an SNO that does not meet them. It passes over
// the SNOs that have not changed since the last look, and the templates that were evaluated after the last change.
func (o *Observer) LookForDrift() {
	for cluster := range o.fleet {
		o.LookAt(cluster)
	}
}

// FollowDrift looks again only where drift was found. Like LookForDrift, it is for one goroutine.
func (o *Observer) FollowDrift() {
	for cluster := range o.drifts {
		o.LookAt(cluster)
	}
}

// LookAt looks for drift on one SNO. It does not hold the lock during a recheck, whose dry runs wait for writers that wait for the lock.
func (o *Observer) LookAt(cluster string) {
	suspects, changed := o.suspects(cluster)
	if !changed {
		return
	}
	var found []history.Drift
	for _, template := range suspects {
		met, reads := o.Recheck(cluster, template)
		if met {
			continue
		}
		if drift, has := o.driftOf(cluster, template, reads); has {
			found = append(found, drift)
		}
	}
	o.recordDrifts(cluster, found)
}

func (o *Observer) recordDrifts(cluster string, found []history.Drift) {
	known := o.drifts[cluster]
	for _, old := range known {
		if !slices.ContainsFunc(found, func(d history.Drift) bool { return d.Template == old.Template }) {
			o.Record(cluster, &history.Drift{Policy: old.Policy, State: history.Gone, Template: old.Template})
		}
	}
	for _, drift := range found {
		if !slices.Contains(known, drift) {
			o.Record(cluster, new(drift))
		}
	}
	o.drifts[cluster] = found
	if found == nil {
		delete(o.drifts, cluster)
	}
}

// suspects returns the Compliant templates that a change may have overtaken, and whether the SNO has changed since the last look.
func (o *Observer) suspects(cluster string) (templates []*kube.Object, changed bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	w := o.fleet[cluster]
	if !w.unlooked || o.Recheck == nil {
		return nil, false
	}
	w.unlooked = false
	for _, row := range api.TemplateKinds {
		for _, template := range w.sno.List(row.Kind, "") {
			state, related := row.Status(template.Status)
			if state != api.Compliant || !template.Live() || template.Labels[api.ParentPolicyLabel] == "" || api.EvaluationLags(template) {
				continue
			}
			newest := w.lastChange
			if namesAllItReads(row, template.Spec) {
				newest = w.onSNO.lastChangeOf(w.sno, related)
			}
			if o.isForeign(cluster, row) || newest >= w.onSNO.look(objectID{row.ID, template.Key()}).changed {
				templates = append(templates, template)
			}
		}
	}
	return templates, true
}

type plainSpec bool

// namesAllItReads reports whether a template's related objects are all that it can depend on.
func namesAllItReads(row api.TemplateKind, spec *kube.Part) bool {
	return bool(kube.Memo(spec, func() plainSpec {
		objects, raw := row.Wants(spec)
		nameless := slices.ContainsFunc(objects, func(t api.ObjectTemplate) bool { return t.Ref().Name == "" })
		selects := !kube.As[api.ConfigSpec](spec).NamespaceSelector.Empty() &&
			slices.ContainsFunc(objects, func(t api.ObjectTemplate) bool { return t.Ref().Namespace == "" })
		return plainSpec(raw == "" && !nameless && !selects && !tmpl.HasManaged(spec))
	}))
}

// driftOf names the last of a template's inputs to have changed. Without such a change the
// controller has seen all there is. A model's word then stands; a user's controller has it wrong, and no object is named.
func (o *Observer) driftOf(cluster string, template *kube.Object, reads []tmpl.Read) (drift history.Drift, has bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	w := o.fleet[cluster]
	drift = history.Drift{
		Policy: template.Labels[api.ParentPolicyLabel], State: history.Created, Template: history.Ref{Kind: template.Kind, Name: template.Name},
		Evaluated: w.onSNO.look(objectID{api.TemplateKindOf(template.Kind).ID, template.Key()}).changed,
		Never:     kube.As[api.ConfigSpec](template.Spec).EvaluationInterval.Compliant == "never",
	}
	for id, u := range w.onSNO.objects {
		if u.changed < max(drift.Evaluated, drift.Changed) {
			continue
		}
		at := slices.IndexFunc(reads, func(r tmpl.Read) bool { return r.Kind != nil && r.Kind.ID == id.kind && r.Covers(r.Kind, id.key) })
		// A policy that acts once has not drifted by what it did then.
		if at < 0 || drift.Never && u.changed == drift.Evaluated && api.EnforcesPolicies(u.writer) {
			continue
		}
		object := history.Ref{Kind: reads[at].Kind.Name, Namespace: id.key.Namespace, Name: id.key.Name}
		if !has || cmp.Or(cmp.Compare(drift.Changed, u.changed), strings.Compare(object.String(), drift.Object.String())) < 0 {
			drift.Object, drift.Writer, drift.Changed, has = object, u.writer, u.changed, true
		}
	}
	if !has && !drift.Never && o.isForeign(cluster, *api.TemplateKindOf(template.Kind)) {
		drift.Changed, has = drift.Evaluated, true
	}
	return drift, has
}

// isForeign reports whether another process evaluates a kind of template on a cluster.
func (o *Observer) isForeign(cluster string, row api.TemplateKind) bool {
	if !o.plan.Real.Has(cluster) {
		return false
	}
	return !o.plan.RealSpokes.Controllers[row.Controller].Modelled()
}
