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
	templates := kube.As[api.PolicySpec](m.Spec).Templates
	if templates == nil {
		l.problems.Add(m.At, fmt.Sprintf("the hub refuses %s: spec.policy-templates: Required value", m.Ref()), yamlfile.Suggest("policy-templates", kube.Keys(m.Spec.Map())))
	}
	for _, t := range templates {
		o, err := t.Object()
		if err != nil || o.Kind != api.ConfigurationPolicy.Name {
			continue
		}
		at := positionOf(m, api.Ref{Kind: o.Kind, Namespace: o.Namespace, Name: o.Name})
		l.checkConfigSpec(m, at, o.Spec)
		if m.Annotations[api.DisableTemplates] != "true" && o.Annotations[api.DisableTemplates] != "true" {
			l.lintTemplates(m, at, t.Definition, kube.As[api.ConfigSpec](o.Spec))
		}
	}
}

// lintTemplates reports syntax errors and unknown functions. What a template finds when it runs
// is part of the run.
func (l *loader) lintTemplates(m manifest.Manifest, at yamlfile.Position, whole *kube.Part, spec *api.ConfigSpec) {
	onHub := &tmpl.Resolver{Hub: true, Full: l.Behaviour.FullTemplates}
	report := func(at yamlfile.Position, err error) {
		if err != nil {
			l.problems.Add(at, fmt.Sprintf("a template of %s is broken: %s", m.Ref(), l.Scrub.Replace(tmpl.Brief(err.Error()))), tmpl.Hint(err))
		}
	}
	if err := onHub.Check(whole); tmpl.HasHub(whole) && err != nil {
		if i := slices.IndexFunc(spec.Templates, func(t api.ObjectTemplate) bool { return onHub.Check(t.Definition) != nil }); i >= 0 {
			at = positionOf(m, spec.Templates[i].Ref())
		}
		report(at, err)
	}
	onSNO := &tmpl.Resolver{Full: l.Behaviour.FullTemplates}
	if raw := kube.OfTree(spec.Raw); !tmpl.HasHub(raw) && tmpl.HasManaged(raw) {
		report(at, onSNO.Check(raw))
	}
	for _, t := range spec.Templates {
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
