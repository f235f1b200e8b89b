package managed

import (
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/snosim/snosim/internal/kube"
)

// Placeholder is the word that TALM puts in raw text for an action that is a lone variable or field.
const Placeholder = "placeholder"

var (
	loneValue   = regexp.MustCompile(`\{\{\s*[$.][\w.]*\s*\}\}`)
	otherAction = regexp.MustCompile(`\{\{[^}]+\}\}`)
	repeatedKey = regexp.MustCompile(`mapping key (".*") already defined`)
	syntaxError = regexp.MustCompile(`^yaml: (line \d+: .*)`)
)

// entry is an item of object-templates that does not forbid its object.
type entry struct {
	where  string         // for a user
	object map[string]any // nil if raw text gives none
	raw    string         // the text that it came from, actions and all; blank for object-templates
}

func (p *Policy) readTemplate(index int, definition any, knowsRaw bool) []entry {
	template := describe(index, definition)
	fields := kube.Map(definition)
	spec, isMap := fields["spec"].(map[string]any)
	plain, raw := spec["object-templates"], spec["object-templates-raw"]
	switch {
	case definition == nil:
		p.Invalid = template + " has no objectDefinition"
	case fields["metadata"] == nil:
		p.Invalid = template + " has no metadata"
	case fields["spec"] == nil:
		p.Invalid = template + " has no spec"
	case !isMap:
		p.panics(ReadingTemplates, "the spec of %s is not a map", template)
	case plain == nil && raw == nil:
		p.Invalid = template + " has neither object-templates nor object-templates-raw, and TALM wants one of them in every template"
	case plain == nil && !knowsRaw:
		p.Invalid = template + " has no object-templates, and this release of TALM does not read object-templates-raw"
	case plain == nil:
		return p.readRaw("the object-templates-raw of "+template, raw)
	case raw != nil && knowsRaw:
		p.Invalid = template + " has both object-templates and object-templates-raw"
	default:
		return p.readEntries("the object-templates of "+template, plain, "")
	}
	return nil
}

func describe(index int, definition any) string {
	kind, name := kube.Text(definition, "kind"), kube.Text(definition, "metadata", "name")
	if kind == "" || name == "" {
		return fmt.Sprintf("template %d", index+1)
	}
	return kind + " " + name
}

func (p *Policy) readRaw(where string, raw any) []entry {
	text, isText := raw.(string)
	if !isText {
		p.panics(ReadingTemplates, "%s is not text", where)
		return nil
	}
	left := otherAction.ReplaceAllLiteralString(loneValue.ReplaceAllLiteralString(text, Placeholder), "")
	var list any
	err := yaml.Unmarshal([]byte(left), &list)
	switch {
	case err != nil:
		p.Invalid = fmt.Sprintf("once TALM has taken the template actions out of %s, %s", where, unreadable(err))
	case list == nil:
		p.panics(ReadingTemplates, "nothing is left of %s once TALM has taken the template actions out", where)
	default:
		return p.readEntries("what TALM leaves of "+where, list, text)
	}
	return nil
}

// unreadable quotes only those of the parser's errors that hold no value, since a value may be a Secret's.
func unreadable(err error) string {
	if match := repeatedKey.FindStringSubmatch(err.Error()); match != nil {
		return "the key " + match[1] + " is there twice, as when both branches of an if/else set it"
	}
	if match := syntaxError.FindStringSubmatch(err.Error()); match != nil {
		return "what is left is not YAML (" + match[1] + ")"
	}
	return "what is left is not YAML"
}

func (p *Policy) readEntries(where string, list any, raw string) (entries []entry) {
	items, isList := list.([]any)
	if !isList {
		p.panics(ReadingTemplates, "%s is not a list", where)
		return nil
	}
	for i, item := range items {
		at := fmt.Sprintf("entry %d in %s", i+1, where)
		fields, isMap := item.(map[string]any)
		definition := fields["objectDefinition"]
		object, isObject := definition.(map[string]any)
		switch {
		case !isMap:
			p.panics(ReadingTemplates, "%s is not a map", at)
			return nil
		case definition == nil && raw == "":
			p.Invalid = at + " has no objectDefinition"
			return nil
		case definition != nil && !isObject:
			p.panics(ReadingTemplates, "the objectDefinition of %s is not a map", at)
			return nil
		}
		p.ChecksStatus = p.ChecksStatus || object["status"] != nil
		if fields["complianceType"] != "mustnothave" { // TALM knows only this spelling
			entries = append(entries, entry{at, object, raw})
		}
	}
	return entries
}

func hasAction(text string) bool {
	_, rest, opened := strings.Cut(text, "{{")
	return opened && strings.Contains(rest, "}}")
}
