package scenarios

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/tmpl"
)

// tryPolicies applies each revision to a hub in memory, so that a refusal comes before anything starts.
func (l *loader) tryPolicies() {
	for _, revision := range l.revisions() {
		hub := fakecluster.New(l.hubKinds(), &clock.Stepped{})
		hub.PolicyWebhook = l.Behaviour.PolicyWebhook
		for _, m := range revision {
			response, err := hub.Handle(kube.Request{Verb: kube.Create, Object: m.Object})
			if err != nil && hub.Lookup(m.APIVersion, m.Kind) != nil {
				l.problems.Add(m.At, fmt.Sprintf("the hub refuses %s: %s", m.Ref(), l.Scrub.Replace(err.Error())), "")
			}
			for _, warning := range response.Warnings {
				l.Warnings.Add(m.At, fmt.Sprintf("the hub drops a field of %s: %s", m.Ref(), warning), "")
			}
		}
		for _, m := range revision {
			switch {
			case api.Policy.Describes(m.APIVersion, m.Kind):
				l.lintPolicy(m)
			case m.Kind == api.PlacementBinding.Name:
				l.lintBinding(m, revision)
			}
		}
	}
}

func (l *loader) lintPolicy(m manifest.Manifest) {
	if wave, waved := m.Annotations[api.WaveAnnotation]; waved {
		if _, err := strconv.Atoi(wave); err != nil {
			l.Warnings.Add(m.At, fmt.Sprintf("the wave %q is not an integer, so TALM makes no CGU for the policy's clusters", wave), "")
		}
	}
	l.checkPolicySpec(m)
	if kube.As[api.PolicySpec](m.Spec).Templates == nil {
		l.problems.Add(m.At, fmt.Sprintf("the hub refuses %s: spec.policy-templates: Required value", m.Ref()), yamlfile.Suggest("policy-templates", kube.Keys(m.Spec.Map())))
	}
	for _, t := range api.KnownTemplates(m.Object) {
		at := positionOf(m, api.Ref{Kind: t.Kind, Namespace: t.Namespace, Name: t.Name})
		l.checkTemplateSpec(m, at, t)
		if m.Annotations[api.DisableTemplates] != "true" && t.Annotations[api.DisableTemplates] != "true" {
			l.lintTemplates(m, at, t)
		}
	}
}

// lintTemplates reports syntax errors and unknown functions. What a template finds when it runs
// is part of the run.
func (l *loader) lintTemplates(m manifest.Manifest, at yamlfile.Position, template api.KnownTemplate) {
	whole := template.Definition
	objects, rawText := template.Row.Wants(template.Spec)
	onHub := &tmpl.Resolver{Hub: true, Full: l.Behaviour.FullTemplates}
	report := func(at yamlfile.Position, err error) {
		if err != nil {
			l.problems.Add(at, fmt.Sprintf("a template of %s is broken: %s", m.Ref(), l.Scrub.Replace(tmpl.Brief(err.Error()))), tmpl.Hint(err))
		}
	}
	if err := onHub.Check(whole); tmpl.HasHub(whole) && err != nil {
		if i := slices.IndexFunc(objects, func(t api.ObjectTemplate) bool { return onHub.Check(t.Definition) != nil }); i >= 0 {
			at = positionOf(m, objects[i].Ref())
		}
		report(at, err)
	}
	onSNO := &tmpl.Resolver{Full: l.Behaviour.FullTemplates}
	if raw := kube.OfTree(rawText); !tmpl.HasHub(raw) && tmpl.HasManaged(raw) {
		report(at, onSNO.Check(raw))
	}
	for _, t := range objects {
		if t.Definition != nil && !tmpl.HasHub(t.Definition) && tmpl.HasManaged(t.Definition) {
			report(positionOf(m, t.Ref()), onSNO.Check(t.Definition))
		}
	}
}

func (l *loader) lintBinding(m manifest.Manifest, revision []manifest.Manifest) {
	b := binding.Of(m.Object)
	for _, ref := range append([]api.Ref{b.PlacementRef}, b.Subjects...) {
		var names []string
		for _, other := range revision {
			if other.Kind == ref.Kind && other.Namespace == m.Namespace {
				names = append(names, other.Name)
			}
		}
		if !slices.Contains(names, ref.Name) {
			l.Warnings.Add(m.At, fmt.Sprintf("%s names the %s %q, which is not in its namespace", m.Ref(), ref.Kind, ref.Name), yamlfile.Suggest(ref.Name, names))
		}
	}
}
