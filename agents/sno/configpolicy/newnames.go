package configpolicy

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// objectID is an object that a policy makes.
type objectID struct {
	kind *kube.Kind
	key  kube.Key
}

// namesAnew returns the kind, if any, of which this evaluation made an object and each of the next two would
// make another. With a long interval no run would last until enough of them had come to tell.
func (e *evaluation) namesAnew() *kube.Kind {
	state := stateOf(e.details)
	if e.templates == nil || !e.templates.Varies || len(e.made) == 0 || e.spec.EvaluationInterval.For(state) == never {
		return nil
	}
	period := max(e.spec.EvaluationInterval.Interval(state), e.release.Poll, evaluationBackoff)
	next, after := newEvaluation(e.api, e.site, e.policy), newEvaluation(e.api, e.site, e.policy)
	next.resolver().Now, after.resolver().Now = e.site.Now().Add(period), e.site.Now().Add(2*period)
	first, second := next.lacking(), after.lacking()
	for _, made := range e.made {
		// A template that looks at what it made may stop once there is enough.
		counted := slices.ContainsFunc(e.templates.Reads, func(r tmpl.Read) bool { return r.Covers(made.kind, made.key) })
		if !counted && hasOther(first, second, made.kind) && hasOther(second, first, made.kind) {
			return made.kind
		}
	}
	return nil
}

// lacking returns the objects that an evaluation would make.
func (e *evaluation) lacking() (lacking []objectID) {
	templates, _ := e.objectTemplates()
	for i := range templates {
		t := &templates[i]
		if t.ComplianceType.Is(api.MustNotHave) || !readableHeader(t.Definition) {
			continue
		}
		kind, targets, _ := e.targets(i, t)
		for _, at := range targets {
			if at.key.Name != "" && e.api.Get(kind, at.key) == nil {
				lacking = append(lacking, objectID{kind, at.key})
			}
		}
	}
	return lacking
}

// hasOther reports whether these hold an object of the kind that those do not.
func hasOther(these, those []objectID, kind *kube.Kind) bool {
	return slices.ContainsFunc(these, func(id objectID) bool { return id.kind.Is(kind) && !slices.Contains(those, id) })
}
