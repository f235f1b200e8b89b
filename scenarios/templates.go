package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
)

var templated = []string{"{{", api.Unresolved, placeholder}

// checkTemplate checks what a Policy puts on a cluster. The hub takes it unseen, so an unknown field is not refused.
func (l *loader) checkTemplate(m manifest.Manifest, at fields.Path, template map[string]any) {
	kind := l.schemaOf(kube.Text(template, "apiVersion"), kube.Text(template, "kind"))
	row := api.TemplateKindOf(kind.Name)
	problems := len(l.problems)
	template = l.withoutInformOnly(m, at, template)
	for _, issue := range kind.Check(template, fields.Reading{Blanks: templated, Lacks: l.Behaviour.Lacks}) {
		within := issue.Path
		issue.Path = slices.Concat(at, within)
		switch {
		case issue.Fault == fields.Invalid && row != nil:
			l.refuse(m, issue, "an SNO refuses the "+row.Name+" of %s: %s")
		case issue.Fault == fields.Invalid:
			l.remarkOn(m, issue, true, fmt.Sprintf(", so an SNO refuses its %s", kind.Name))
		case issue.Fault == fields.Unknown && l.Behaviour.StrictTemplates:
			l.remarkOn(m, issue, !shownByTheRun(row, within), fmt.Sprintf(", so an SNO refuses its %s", kind.Name))
		case issue.Fault == fields.Unknown:
			l.remarkOn(m, issue, issue.Grave, fmt.Sprintf(", which an SNO drops from its %s", kind.Name))
		case issue.Fault != fields.Unmodelled || row != nil:
			l.remarkOn(m, issue, issue.Grave, "")
		}
	}
	if row != nil && len(l.problems) == problems {
		l.checkWanted(m, at, row, kube.OfTree(template["spec"]))
	}
}

// withoutInformOnly returns a template as the framework writes it. No CRD has that value, which becomes inform.
func (l *loader) withoutInformOnly(m manifest.Manifest, at fields.Path, template map[string]any) map[string]any {
	spec := kube.Map(template["spec"])
	if !strings.EqualFold(kube.Text(spec, "remediationAction"), api.InformOnly) {
		return template
	}
	if !l.Behaviour.InformOnly {
		path := slices.Concat(at, fields.Path{"spec", "remediationAction"})
		l.remarkOn(m, fields.Issue{Fault: fields.Later, Path: path, Cause: "the remediationAction informonly"}, true, "")
	}
	return kube.With[any](template, "spec", kube.With[any](spec, "remediationAction", "inform"))
}

// shownByTheRun reports whether an SNO of the model refuses an unknown field too. Its finding then names the clusters.
func shownByTheRun(row *api.TemplateKind, unknown fields.Path) bool {
	if row == nil {
		return false
	}
	shape := kube.Shape{"spec": row.SpecShape}
	for _, step := range unknown[:len(unknown)-1] {
		if key, isKey := step.(string); isKey {
			shape = kube.Union(shape[key], shape[key+"[]"])
		}
	}
	return len(shape) > 0
}

// checkWanted checks the objects that a template asks for.
func (l *loader) checkWanted(m manifest.Manifest, at fields.Path, row *api.TemplateKind, spec *kube.Part) {
	for _, o := range row.Check(spec) {
		l.problems.Add(m.Locate(at...), o.Message, o.Hint)
	}
	objects, raw := row.Wants(spec)
	for i, wanted := range objects {
		if !wanted.Implied { // else its controller checks the fields, and the run shows that
			l.checkSNOObject(m, slices.Concat(at, fields.Path{"spec", "object-templates", i, "objectDefinition"}), wanted.Definition.Map())
		}
	}
	l.checkRaw(m, slices.Concat(at, fields.Path{"spec", "object-templates-raw"}), row, raw)
}
