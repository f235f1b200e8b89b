package scenarios

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/admission"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// checkAdmission compiles the scenario's own rules.
func (l *loader) checkAdmission() {
	l.Rules.Admission = admission.New(l.Admission, l.document.List("admission"), &l.problems)
}

// reviewAdmission warns of a rule about a kind that no SNO can have, for it would pass everything.
func (l *loader) reviewAdmission() {
	if l.Admission == nil {
		return
	}
	kinds := l.snoKinds()
	review := func(at yamlfile.Position, apiVersion, kind, outcome string) {
		if kinds.Lookup(apiVersion, kind) == nil {
			hint := mistaken(refsOf(kinds), api.Ref{APIVersion: apiVersion, Kind: kind})
			l.Warnings.Add(at, fmt.Sprintf("no SNO serves %.100s in %.100s, so %s", kind, apiVersion, outcome), hint)
		}
	}
	for i, check := range l.Admission {
		review(check.At, check.APIVersion, check.Kind, "its admission rules may never apply")
		if related := check.Related; related != nil {
			review(l.document.Locate("admission", i, "related"), related.APIVersion, related.Kind, "its admission rules find nothing related")
		}
	}
}

// snoSchemaOf is schemaOf for an object on an SNO. guessed is set where the fields are those of one release, and the SNO's may be another.
func (l *loader) snoSchemaOf(apiVersion, name string) (kind schema, guessed bool) {
	kind = l.schemaOf(apiVersion, name)
	if listed := fields.OnSNO(apiVersion, name); listed != nil && !kind.own {
		return schema{Kind: listed}, true
	}
	return kind, false
}

// checkSNOObject looks only at names: a policy may give part of an object, and the run shows what a cluster refuses.
func (l *loader) checkSNOObject(m manifest.Manifest, at fields.Path, object map[string]any) {
	apiVersion, name := kube.Text(object, "apiVersion"), kube.Text(object, "kind")
	kind, guessed := l.snoSchemaOf(apiVersion, name)
	for _, issue := range kind.Check(object, fields.Reading{Partial: true, Blanks: templated}) {
		if issue.Fault != fields.Unknown && issue.Fault != fields.Lookalike {
			continue
		}
		ofOperator := fields.OnSNO(apiVersion, name) != nil && issue.Path[0] != "metadata"
		outcome := fmt.Sprintf(", which no %.100s on a cluster can hold", kind.Name)
		switch {
		case ofOperator && issue.Grave:
			outcome += " (" + issue.Hint + ")"
		case ofOperator && guessed:
			outcome = fmt.Sprintf(", which a cluster drops from a %s or refuses, unless it is of a release that has it", kind.Name)
		}
		issue.Path = slices.Concat(at, issue.Path)
		l.remarkOn(m, issue, ofOperator && issue.Grave && l.reachesAnSNO(m), outcome)
	}
}

// reachesAnSNO reports whether an object is a step's, or a policy that is placed on some cluster as that arrives.
// Where a policy reaches one only later, the run shows what the SNO makes of it.
func (l *loader) reachesAnSNO(m manifest.Manifest) bool {
	return !api.Policy.Describes(m.APIVersion, m.Kind) || slices.ContainsFunc(l.placedPolicies(), func(p *placed) bool {
		return p.Ref() == m.Ref() && slices.ContainsFunc(p.selectors, l.picksAny)
	})
}
