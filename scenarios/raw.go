package scenarios

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
)

// checkRaw checks the entries of a raw template. No CRD sees into that text, so nothing in it is refused, and
// a mistake makes the policy ask for something else. Wrong types are left to the run, which has the resolved text.
func (l *loader) checkRaw(m manifest.Manifest, at fields.Path, row *api.TemplateKind, raw string) {
	kind := l.schemaOf(row.APIVersion, row.Name)
	listed := fields.Of(row.APIVersion, row.Name).Get("spec", "object-templates")
	for _, written := range api.RawEntries(raw) {
		entry := inTablesCase(listed, kube.Map(written))
		l.checkSNOObject(m, at, kube.Map(entry["objectDefinition"]))
		template := map[string]any{"spec": map[string]any{listed.Name: []any{entry}}}
		for _, issue := range kind.Check(template, fields.Reading{Partial: true, Blanks: templated, Lacks: l.Behaviour.Lacks}) {
			name, _ := issue.Path[len(issue.Path)-1].(string)
			issue.Path, issue.Cause = at, strings.Replace(issue.Cause, "spec.object-templates[]", "spec.object-templates-raw[]", 1)
			switch {
			case issue.Fault == fields.Later:
				l.remarkOn(m, issue, issue.Grave, "")
			case issue.Fault == fields.Unknown:
				l.remarkOn(m, issue, issue.Grave, ", which the controller passes over")
			case issue.Fault == fields.Invalid && isChoice(listed.Get(name)) && (entry[name] != nil || !isTemplated(raw)):
				l.remarkOn(m, issue, listed.Get(name).Mark == fields.Acted, ", in raw text that no CRD checks, so the policy does not ask what it seems to")
			}
		}
	}
}

func isChoice(f *fields.Field) bool { return f != nil && f.OneOf != nil }

// inTablesCase respells an entry as the controller reads it: its names and its compliance types in any letter case.
func inTablesCase(listed *fields.Field, written map[string]any) map[string]any {
	entry := map[string]any{}
	for _, key := range kube.Keys(written) {
		name, value := key, written[key]
		if i := slices.IndexFunc(listed.Fields, func(f *fields.Field) bool { return strings.EqualFold(f.Name, key) }); i >= 0 {
			name = listed.Fields[i].Name
		}
		if text, isText := value.(string); isText && (name == "complianceType" || name == "metadataComplianceType") && !isTemplated(text) {
			value = strings.ToLower(text)
		}
		entry[name] = value
	}
	return entry
}
