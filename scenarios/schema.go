package scenarios

import (
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// placeholder begins what a step fills in.
const placeholder = "${"

// schema is a kind's fields: by the user's own CRD if there is one, and else by the table.
type schema struct {
	*fields.Kind
	own bool
}

func (l *loader) learn(crd *kube.Object) {
	for _, kind := range fields.Defined(kube.As[apiextensionsv1.CustomResourceDefinitionSpec](crd.Spec)) {
		l.schemas[api.Ref{APIVersion: kind.APIVersion, Kind: kind.Name}] = schema{kind, true}
	}
}

func (l *loader) schemaOf(apiVersion, kind string) schema {
	ref := api.Ref{APIVersion: apiVersion, Kind: kind}
	if _, met := l.schemas[ref]; !met {
		l.schemas[ref] = schema{Kind: fields.Of(apiVersion, kind)}
	}
	return l.schemas[ref]
}

// checkFields checks every object of the input, and returns those that it refuses.
func (l *loader) checkFields() map[*kube.Object]bool {
	refused, given := map[*kube.Object]bool{}, map[history.Ref]bool{}
	for _, m := range slices.Concat(l.revisions()...) {
		refused[m.Object], given[m.Ref()] = !l.checkHubObject(m, m.Written(), fields.Reading{}), true
	}
	for _, m := range l.sites {
		if m.Kind == api.ClusterInstance.Name {
			l.checkHubObject(m, m.Written(), fields.Reading{})
		}
	}
	for _, s := range l.steps {
		given[s.Ref()] = given[s.Ref()] || s.appliedToHub() && l.appliedElsewhere(s)
		reading := fields.Reading{Partial: s.step.Apply == nil || given[s.Ref()] || madeByTheRun(s.Object), Blanks: []string{placeholder}}
		written := kube.Map(s.Source.Tree())
		switch {
		case s.step.Target == plan.OnSNO:
			l.checkSNOObject(s.Manifest, nil, written)
		case s.step.Delete == nil:
			refused[s.Object] = !l.checkHubObject(s.Manifest, written, reading) || reading.Partial
		}
	}
	return refused
}

// appliedElsewhere reports whether an earlier step applies the same object, so that this one merges into it.
func (l *loader) appliedElsewhere(s stepObject) bool {
	return slices.ContainsFunc(l.steps, func(other stepObject) bool {
		earlier := other.step.Time < s.step.Time || other.step.Time == s.step.Time && other.step.At.Line < s.step.At.Line
		return earlier && other.appliedToHub() && other.Ref() == s.Ref()
	})
}

// madeByTheRun reports whether the fleet or an agent may have made an object that the input does not hold.
func madeByTheRun(o *kube.Object) bool {
	switch kube.GroupOf(o.APIVersion) {
	case api.PolicyGroup, api.PlacementRule.Group:
		return false
	case api.CGU.Group:
		return o.Namespace == api.ZTPNamespace
	case api.ClusterGroup:
		return o.Kind == api.ManagedCluster.Name
	}
	return true
}

// checkHubObject reports whether the hub would take an object as it was meant.
func (l *loader) checkHubObject(m manifest.Manifest, written map[string]any, reading fields.Reading) bool {
	sound := true
	reading.Lacks = l.Behaviour.Lacks
	kind := l.schemaOf(m.APIVersion, m.Kind)
	for _, issue := range kind.Check(written, reading) {
		switch {
		case issue.Fault == fields.Invalid:
			l.refuse(m, issue, "the hub refuses %s: %s")
			sound = false
		case issue.Fault == fields.Unknown && issue.Grave:
			l.refuse(m, issue, "%s has an %s")
			sound = false
		case issue.Fault == fields.Unknown:
			l.remarkOn(m, issue, false, ", which a hub drops or refuses, unless it is of a release that has it")
		case issue.Fault != fields.Unmodelled && issue.Fault != fields.Later || !kind.Mark.Unmodelled():
			l.remarkOn(m, issue, issue.Grave, "")
		}
	}
	if api.Policy.Describes(m.APIVersion, m.Kind) {
		for i, template := range kube.List(kube.At(written, "spec", "policy-templates")) {
			l.checkTemplate(m, fields.Path{"spec", "policy-templates", i, "objectDefinition"}, kube.Map(kube.At(template, "objectDefinition")))
		}
	}
	return sound
}

func (l *loader) refuse(m manifest.Manifest, issue fields.Issue, format string) {
	l.problems.Add(m.Locate(issue.Path...), l.Scrub.Replace(fmt.Sprintf(format, m.Ref(), issue.Cause)), issue.Hint)
}

// remarkOn words an issue that is not refused. outcome follows the cause of an unknown or invalid field.
func (l *loader) remarkOn(m manifest.Manifest, issue fields.Issue, fails bool, outcome string) {
	r := remark{class: result.ClassRejected, fails: fails, before: "In ", try: sentence(issue.Hint), path: issue.Path}
	switch issue.Fault {
	case fields.Unknown:
		r.after = ", there is an " + issue.Cause + outcome + "."
	case fields.Invalid:
		r.after = ": " + issue.Cause + outcome + "."
	case fields.Lookalike:
		r.class, r.after = result.ClassReference, ", "+issue.Cause+"."
	case fields.Earlier:
		r.class, r.after = result.ClassUnmodelled, ", "+issue.Cause+". It is read here, and today's hub would drop or refuse it."
		if isSite(m) && l.Behaviour.ClusterInstances {
			r.class, r.after = result.ClassRejected, ", "+issue.Cause+". The hub drops it, so the cluster lacks those labels."
			r.try = "Give them under spec.extraLabels.ManagedCluster."
		}
	case fields.Later:
		r.after = fmt.Sprintf(", %s is not in %s yet, so a real cluster of that release would ignore or refuse it.", issue.Cause, l.Release)
		r.try = "Leave it out, or set release to one that has it. The run may act on it all the same."
	case fields.Unmodelled:
		r.class, r.after = result.ClassUnmodelled, fmt.Sprintf(", %s is not modelled: %s.", issue.Path.General(), issue.Cause)
		r.try = "Test that on a real hub. To test the rest here, leave the field out."
	}
	l.remark(m, r)
}
