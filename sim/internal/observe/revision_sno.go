package observe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// localRevised takes a change of an SNO's Policy, or of one of its templates.
func (o *Observer) localRevised(cluster string, c kube.Change) {
	object := c.Latest()
	if parent := object.Labels[api.ParentPolicyLabel]; parent != "" && !c.Kind.Is(api.Policy) {
		travelling := o.followed(pair{api.RootOf(parent), cluster})
		if travelling != nil && (c.Old == nil || specEdited(c)) {
			travelling.written = append(travelling.written, object.Name)
		}
	}
	if !c.Kind.Is(api.Policy) {
		return
	}
	p := pair{api.RootOf(object.Name), cluster}
	if !specEdited(c) {
		o.followed(p)
	} else if travelling := o.follow(p); travelling != nil {
		travelling.local, travelling.written = cmp.Or(travelling.local, c.Old), nil
	}
}

// wantedTemplate is a template as a Policy would have it on the SNO.
type wantedTemplate struct {
	*kube.Object
	enforces bool
}

func templatesOf(policy *kube.Object) (templates []wantedTemplate) {
	spec := kube.As[api.PolicySpec](policy.Spec)
	for _, t := range spec.Templates {
		definition, err := t.Object()
		if err != nil {
			continue
		}
		own := actionOf(definition)
		overridable := kube.GroupOf(definition.APIVersion) == api.PolicyGroup && !strings.EqualFold(own, api.InformOnly)
		if overridable {
			own = cmp.Or(spec.RemediationAction, own)
		}
		templates = append(templates, wantedTemplate{definition, api.Enforces(own)})
	}
	return templates
}

func actionOf(template *kube.Object) string {
	return kube.Text(template.Spec.Tree(), "remediationAction")
}

func (t wantedTemplate) isNamesake(other wantedTemplate) bool {
	return t.Kind == other.Kind && t.Name == other.Name
}

func (t wantedTemplate) isSame(other wantedTemplate) bool {
	withoutAction := func(o *kube.Object) map[string]any { return kube.Without(o.Spec.Map(), "remediationAction") }
	return t.isNamesake(other) && t.enforces == other.enforces && kube.SameTree(withoutAction(t.Object), withoutAction(other.Object))
}

// on returns the template as the SNO holds it in a cluster's namespace, or nil.
func (t wantedTemplate) on(sno kube.Reader, local *kube.Object) *kube.Object {
	kind := sno.Lookup(t.APIVersion, t.Kind)
	if kind == nil {
		return nil
	}
	live := cmp.Or(sno.Get(kind, kube.Key{Namespace: local.Namespace, Name: t.Name}), sno.Get(kind, kube.Key{Name: t.Name}))
	if !live.Live() || live.Labels[api.ParentPolicyLabel] != local.Name {
		return nil
	}
	return live
}

// templateBehind returns the first template that lacks the edit of the SNO's Policy, or else the first that has yet to be evaluated.
func (c *change) templateBehind(sno kube.Reader, local *kube.Object) (unevaluated history.Behind) {
	wanted, former := templatesOf(local), templatesOf(cmp.Or(c.local, local))
	for _, t := range former {
		if !slices.ContainsFunc(wanted, t.isNamesake) && t.on(sno, local) != nil {
			return t.behind(history.BehindAtTemplate)
		}
	}
	for _, t := range wanted {
		live := t.on(sno, local)
		awaited := !slices.ContainsFunc(former, t.isSame) && !slices.Contains(c.written, t.Name)
		switch {
		case live == nil && awaited && !spokenFor(local, t.Name):
			return t.behind(history.BehindAtTemplate)
		case live == nil:
		case awaited && !t.isSame(wantedTemplate{live, api.Enforces(actionOf(live))}):
			return t.behind(history.BehindAtTemplate)
		case api.EvaluationLags(live):
			unevaluated = cmp.Or(unevaluated, t.behind(history.BehindAtEvaluation))
		}
	}
	return unevaluated
}

func (t wantedTemplate) behind(place string) history.Behind {
	return history.Behind{State: place, Object: history.Ref{Kind: t.Kind, Name: t.Name}}
}

// spokenFor reports whether the Policy's status has a word on a template, as it has on one that is held back or refused.
func spokenFor(local *kube.Object, template string) bool {
	return slices.ContainsFunc(kube.As[api.PolicyStatus](local.Status).Details, func(d api.TemplateDetails) bool {
		return d.Meta.Name == template && len(d.History) > 0
	})
}
