package configpolicy

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// want is one object as one ConfigurationPolicy wants it.
type want struct {
	policy   *kube.Object
	kind     *kube.Kind
	template *api.ObjectTemplate
	target
}

// Explain compares a cluster with all its ConfigurationPolicies, field by field and without a
// write. It returns the mismatches by the name of the Policy that holds each.
func Explain(c *kube.Client, site *reconcile.Site) map[string][]history.Mismatch {
	mismatches := map[string][]history.Mismatch{}
	note := func(policy *kube.Object, found ...history.Mismatch) {
		parent := policy.Labels[api.ParentPolicyLabel]
		mismatches[parent] = append(mismatches[parent], found...)
	}
	var wants []want
	for _, policy := range c.List(api.ConfigurationPolicy, "") {
		e := newEvaluation(c, site, policy)
		if e.spec.EvaluationInterval.For(e.before.Compliant) == never && e.before.Compliant == api.Compliant {
			continue
		}
		templates, _ := e.objectTemplates()
		for i := range templates {
			kind, targets, problem := e.targets(i, &templates[i])
			if h := headerOf(templates[i].Definition); problem != nil && problem.reason == reasonNoMapping {
				note(policy, history.Mismatch{Problem: history.NotServed, APIVersion: h.apiVersion, Object: history.Ref{Kind: h.kind, Namespace: h.namespace, Name: h.name}})
			}
			for _, at := range targets {
				wants = append(wants, want{policy, kind, &templates[i], at})
			}
		}
	}
	for _, w := range wants {
		found := w.mismatches(c, site)
		for i := range found {
			found[i].Rival = w.rival(found[i], wants, c)
		}
		note(w.policy, found...)
	}
	return mismatches
}

func (w want) mismatches(c *kube.Client, site *reconcile.Site) []history.Mismatch {
	e := newEvaluation(c, site, w.policy)
	e.enforce, e.offline = false, true
	r := e.handle(w.kind, w.template, w.target)
	base := history.Mismatch{APIVersion: w.kind.APIVersion, Object: history.Ref{Kind: w.kind.Name, Namespace: w.key.Namespace, Name: w.key.Name}}
	switch last := r.outcomes[len(r.outcomes)-1]; {
	case last.compliant:
		return nil
	case last.finding == absent:
		base.Problem = history.Missing
	case last.finding == present:
		base.Problem, base.Object.Name = history.Forbidden, strings.Join(r.names, ", ")
	case r.nameless:
		return w.fields(base, c.List(w.kind, w.key.Namespace)[0], true)
	default:
		return w.fields(base, c.Get(w.kind, kube.Key{Namespace: w.key.Namespace, Name: r.names[0]}), false)
	}
	return []history.Mismatch{base}
}

// fields returns the fields in which the live object differs.
func (w want) fields(base history.Mismatch, live *kube.Object, nameless bool) (found []history.Mismatch) {
	const enough = 8
	base.Problem, base.Object.Name, base.Says = history.Differs, live.Name, complaint(live)
	m := compare(w.template, w.definition, live, nameless, false)
	m.eachField(func(path string, wanted, have any, only bool) {
		m.Diff(path, wanted, have, only, func(path string, wanted, have any) {
			mismatch := base
			mismatch.Field, mismatch.Wanted, mismatch.Actual = path, show(wanted), show(have)
			if lacking, others := m.entryDifference(wanted, have, only); lacking != nil || others != nil {
				mismatch.Entries, mismatch.Wanted, mismatch.Actual = true, showEntries(lacking), showEntries(others)
			}
			if live.Kind == api.Secret.Name {
				mismatch.Wanted, mismatch.Actual = history.Redacted, history.Redacted
			}
			found = append(found, mismatch)
		})
	})
	slices.SortFunc(found, func(a, b history.Mismatch) int { return strings.Compare(a.Field, b.Field) })
	return found[:min(len(found), enough)]
}

func show(value any) string {
	if value == nil {
		return "absent"
	}
	return kube.Readable(value)
}

func showEntries(entries []any) string {
	if entries == nil {
		return ""
	}
	return show(entries)
}

// complaint returns what an object's own conditions say is wrong, if anything.
func complaint(o *kube.Object) string {
	for _, c := range kube.List(kube.At(o.Status.Tree(), "conditions")) {
		kind := kube.Text(c, "type")
		bad := slices.ContainsFunc([]string{"Degraded", "Failed", "Unhealthy", "Pending"}, func(word string) bool { return strings.HasSuffix(kind, word) })
		if bad && kube.Text(c, "status") == api.True {
			return strings.TrimSpace(kind + ": " + kube.Text(c, "reason") + " " + kube.Text(c, "message"))
		}
	}
	return ""
}

// rival returns the Policy, if any, whose being met is what causes the mismatch.
func (w want) rival(m history.Mismatch, all []want, c *kube.Client) string {
	for _, other := range all {
		if !other.kind.Is(w.kind) || other.key != w.key || other.template == w.template || w.key.Name == "" {
			continue
		}
		forbids, otherForbids := w.template.ComplianceType.Is(api.MustNotHave), other.template.ComplianceType.Is(api.MustNotHave)
		if forbids != otherForbids || !forbids && m.Problem == history.Differs && w.wouldBreak(other, c.Get(w.kind, w.key)) {
			return other.policy.Labels[api.ParentPolicyLabel]
		}
	}
	return ""
}

// wouldBreak reports whether the other is met now, and would not be once this one is enforced.
func (w want) wouldBreak(other want, live *kube.Object) bool {
	merged, _ := compare(w.template, w.definition, live, false, true).merged()
	differs := func(o *kube.Object) bool {
		return compare(other.template, other.definition, o, false, true).differs
	}
	return !differs(live) && differs(merged)
}
