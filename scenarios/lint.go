package scenarios

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/tmpl"
)

// tryPolicies checks the fields of every object, and then applies each revision to a hub in memory,
// so that a refusal comes before anything starts.
func (l *loader) tryPolicies() {
	refused := l.checkFields()
	for _, revision := range l.revisions() {
		hub := fakecluster.New(l.hubKinds(), &clock.Stepped{})
		hub.PolicyWebhook = l.Behaviour.PolicyWebhook
		for _, m := range slices.DeleteFunc(slices.Clone(revision), isGroupUpgrade) {
			_, err := hub.Handle(kube.Request{Verb: kube.Create, Object: m.Object})
			if err != nil && hub.Lookup(m.APIVersion, m.Kind) != nil && !refused[m.Object] {
				l.problems.Add(m.At, fmt.Sprintf("the hub refuses %s: %s", m.Ref(), l.Scrub.Replace(err.Error())), "")
			}
		}
	}
	l.tryGroupUpgrades()
	for _, m := range l.hubObjects() {
		switch {
		case api.Policy.Describes(m.APIVersion, m.Kind):
			l.lintPolicy(m)
		case api.ClusterSetBinding.Describes(m.APIVersion, m.Kind) && !refused[m.Object]:
			l.lintSetBinding(m)
		}
	}
}

// lintSetBinding is the check of the cluster manager's webhook.
func (l *loader) lintSetBinding(m manifest.Manifest) {
	if set := kube.As[api.ClusterSetBindingSpec](m.Spec).ClusterSet; set != m.Name {
		cause := fmt.Sprintf("the hub refuses %s: it binds the set %q", m.Ref(), set)
		l.problems.Add(m.Locate("spec", "clusterSet"), cause, "a binding has the name of the set that it binds")
	}
}

func (l *loader) lintPolicy(m manifest.Manifest) {
	if wave, waved := m.Annotations[api.WaveAnnotation]; waved && !strings.Contains(wave, placeholder) {
		if _, err := strconv.Atoi(wave); err != nil {
			l.remark(m, remark{
				class: result.ClassReference, path: fields.Path{"metadata", "annotations", api.WaveAnnotation},
				before: fmt.Sprintf("The wave %.100q of ", wave), after: " is not an integer, so TALM makes no CGU for its clusters.",
			})
		}
	}
	if soak, soaks := m.Annotations[api.SoakAnnotation]; soaks && !strings.Contains(soak, placeholder) {
		if _, read := api.SoakOf(m.Object); !read {
			l.remark(m, remark{
				class: result.ClassReference, path: fields.Path{"metadata", "annotations", api.SoakAnnotation}, try: `Write it like "30".`,
				before: fmt.Sprintf("The soak %.100q of ", soak), after: " is not a number of seconds, so TALM does not wait.",
			})
		}
	}
	for _, t := range api.KnownTemplates(m.Object) {
		at := positionOf(m, api.Ref{Kind: t.Kind, Namespace: t.Namespace, Name: t.Name})
		if m.Annotations[api.DisableTemplates] != "true" && t.Annotations[api.DisableTemplates] != "true" {
			l.lintTemplates(m, at, t)
		}
	}
}

// lintTemplates reports syntax errors and unknown functions. What a template finds when it runs
// is part of the run.
func (l *loader) lintTemplates(m manifest.Manifest, at yamlfile.Position, template api.KnownTemplate) {
	whole := template.Definition
	objects, _ := template.Row.Wants(template.Spec)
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
	for _, piece := range template.Row.Pieces(template.Spec) {
		if piece == nil || tmpl.HasHub(piece) || !tmpl.HasManaged(piece) {
			continue
		}
		place := at
		if object := (api.ObjectTemplate{Definition: piece}).Ref(); object.Kind != "" {
			place = positionOf(m, object)
		}
		report(place, onSNO.Check(piece))
	}
}
