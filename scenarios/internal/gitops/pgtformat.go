package gitops

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/input/yamlfile"
)

// The fields of a PolicyGenTemplate, by the kind of value that each takes.
var (
	specFields = fieldKinds{
		maps: []string{"bindingRules", "bindingExcludedRules", "evaluationInterval"}, lists: []string{"sourceFiles"},
		scalars: []string{"mcp", "wrapInPolicy", "remediationAction", "complianceType"},
	}
	entryFields = fieldKinds{
		maps:    append([]string{"metadata", "evaluationInterval"}, overlaid...),
		scalars: []string{"fileName", "policyName", "complianceType", "remediationAction"},
	}
	metadataFields = fieldKinds{maps: []string{"labels", "annotations"}, scalars: []string{"name", "namespace"}}
	intervalFields = fieldKinds{scalars: []string{"compliant", "noncompliant"}}
)

type fieldKinds struct{ maps, lists, scalars []string }

// checkTemplate returns the values that the real generator cannot decode, and warns of the fields that it ignores.
func (j *job) checkTemplate(document *yamlfile.Node) (problems yamlfile.Problems) {
	check := func(n *yamlfile.Node, known fieldKinds) { problems = append(problems, j.checkFields(n, known)...) }
	spec := document.Get("spec")
	check(document, fieldKinds{maps: []string{"metadata", "spec"}, scalars: []string{"apiVersion", "kind"}})
	check(spec, specFields)
	check(spec.Get("evaluationInterval"), intervalFields)
	problems = append(problems, checkTexts(spec.Get("bindingRules"), spec.Get("bindingExcludedRules"))...)
	for _, entry := range spec.List("sourceFiles") {
		if entry.Text("fileName") == "" {
			problems.Add(entry.Position, "an entry of sourceFiles needs a fileName", "")
		}
		check(entry, entryFields)
		check(entry.Get("metadata"), metadataFields)
		check(entry.Get("evaluationInterval"), intervalFields)
		problems = append(problems, checkTexts(entry.Get("metadata", "labels"), entry.Get("metadata", "annotations"))...)
	}
	return problems
}

func (j *job) checkFields(n *yamlfile.Node, known fieldKinds) (problems yamlfile.Problems) {
	if !n.IsMap() {
		return nil
	}
	names := slices.Concat(known.maps, known.lists, known.scalars)
	for _, field := range n.Fields {
		switch value := field.Value; {
		case !slices.Contains(names, field.Key):
			try := "Remove it, or check its indentation."
			if meant := yamlfile.SlipOf(field.Key, names); meant != "" {
				try = fmt.Sprintf("Did you mean %q?", meant)
			}
			j.warn(field.At, fmt.Sprintf("PolicyGenTemplate has no field %.100q in this place, and the generator ignores it.", field.Key), try)
		case value.IsNull():
		case slices.Contains(known.maps, field.Key) && !value.IsMap():
			problems.Add(field.At, field.Key+" must be a map", "")
		case slices.Contains(known.lists, field.Key) && !value.IsList():
			problems.Add(field.At, field.Key+" must be a list", "")
		case slices.Contains(known.scalars, field.Key) && !value.IsScalar():
			problems.Add(field.At, field.Key+" must be a single value", "")
		}
	}
	return problems
}

// checkTexts takes maps whose values are all text.
func checkTexts(maps ...*yamlfile.Node) (problems yamlfile.Problems) {
	for _, n := range maps {
		if !n.IsMap() {
			continue
		}
		for _, field := range n.Fields {
			if !field.Value.IsScalar() {
				problems.Add(field.At, field.Key+" must be a single value", "")
			}
		}
	}
	return problems
}
