package observe

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// enforcement follows what policies do to one SNO while nothing outside gives them cause: it
// starts afresh at each step on the SNO, and each change of its templates.
type enforcement struct {
	series map[objectID]*series
	broods map[kube.Key]*brood
	// others counts the edits of agents that no user wrote, which a policy may rightly answer.
	others int
}

// series is the instants at which policies changed one object.
type series struct {
	count    int
	last     history.Time
	policies []string
	// growth counts the latest that each made it larger. others is enforcement's count at the last.
	growth, size, others int
}

// noteEnforcement takes a change on an SNO, before noteEdit does.
func (o *Observer) noteEnforcement(cluster string, c kube.Change) {
	w := o.fleet[cluster]
	o.countObject(cluster, c)
	row := api.TemplateKindOf(c.Kind.Name)
	// On a real spoke, a write under no known name is that of an add-on which was given the admin's kubeconfig.
	byPolicy := api.EnforcesPolicies(c.Writer) || c.Writer == ""
	templateChanged := row != nil && (c.Old == nil || c.New == nil || specEdited(c))
	switch {
	case c.Writer == history.Timeline, templateChanged && !api.EnforcesPolicies(c.Writer):
		w.enforcement = enforcement{}
	case row != nil && !templateChanged:
		o.attribute(cluster, row, c.New)
	case alike(c.Old, c.New), c.Kind.Is(api.Policy):
	case byPolicy:
		o.countRewrite(cluster, c)
	case c.Writer != history.OperatorRules:
		w.others++
	}
}

func (o *Observer) countRewrite(cluster string, c kube.Change) {
	w, id := o.fleet[cluster], objectID{c.Kind.ID, c.Latest().Key()}
	s := w.series[id]
	if s == nil {
		if w.series == nil {
			w.series = map[objectID]*series{}
		}
		s = &series{}
		w.series[id] = s
	} else if s.last == o.Now() {
		return
	}
	s.count++
	s.last = o.Now()
	o.countGrowth(cluster, s, c)
	if s.count < history.FirstRewrite {
		return
	}
	rewrite := &history.Rewrite{Object: history.RefOf(c.Latest()), Count: s.count, Policies: s.policies}
	if editor := w.onSNO.look(id).editor; !api.EnforcesPolicies(editor) {
		rewrite.Overruled = editor
	}
	o.emit(cluster, rewrite)
}

// attribute reads from a template's status which objects it has changed. That gives their names
// as they came out, whatever they were made of.
func (o *Observer) attribute(cluster string, row *api.TemplateKind, template *kube.Object) {
	w, policy := o.fleet[cluster], template.Labels[api.ParentPolicyLabel]
	if len(w.series) == 0 || policy == "" {
		return
	}
	born, kindBorn := 0, ""
	_, related := row.Status(template.Status)
	for _, r := range related {
		if !strings.Contains(r.Reason, " success") {
			continue
		}
		kind := w.sno.Lookup(r.Object.APIVersion, r.Object.Kind)
		if kind == nil {
			continue
		}
		s := w.series[objectID{kind.ID, r.Object.Key()}]
		if s == nil || slices.Contains(s.policies, policy) {
			continue
		}
		if s.policies == nil && strings.Contains(r.Reason, "creation") {
			born, kindBorn = born+1, kind.Name
		}
		s.policies = slices.Sorted(slices.Values(append(slices.Clip(s.policies), policy)))
	}
	if born > 0 {
		o.countBirths(cluster, template, kindBorn, born)
	}
}

// LastEdit returns when anything but a policy or a status last changed on any SNO.
func (o *Observer) LastEdit() history.Time {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.lastEdit
}
