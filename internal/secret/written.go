package secret

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

const (
	secretKind  = "Secret"
	lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
)

// redactedData stands in for a value under data, which must be base64.
var redactedData = base64.StdEncoding.EncodeToString([]byte(history.Redacted))

var (
	action      = regexp.MustCompile(`(?s)\{\{.*?\}\}(?:[^{}]*hub\}\})?`)
	reads       = regexp.MustCompile(`\b(from[A-Z]\w+|copy\w+Data|lookup\w*|index|dig|get|hasKey)\b`)
	literal     = regexp.MustCompile("\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`")
	verbs       = regexp.MustCompile(`%[-+# 0-9.]*[a-zA-Z]`)
	namesSecret = regexp.MustCompile(`kind\\*["']?: *\\*["']?Secret\b`)
	hasData     = regexp.MustCompile(`\b(data|stringData)\\*["']?:`)
)

// valuesOf returns the values of an object that is a Secret, and the annotation that repeats them.
func valuesOf(object map[string]any) (values []string) {
	if object["kind"] != secretKind {
		return nil
	}
	for _, field := range [...]string{"data", "stringData"} {
		for _, key := range kube.Keys(kube.Map(object[field])) {
			if value := kube.At(object, field, key); value != nil && value != "" {
				values = append(values, fmt.Sprint(value))
			}
		}
		if text, isText := object[field].(string); isText {
			values = append(values, text)
		}
	}
	if applied := kube.Text(object, "metadata", "annotations", lastApplied); applied != "" {
		values = append(values, applied)
	}
	return values
}

// Written returns what the Secrets in a tree say outright: their values or, of a value with template
// actions, the text around those and the strings in them. It looks into manifests that are held as text too.
func Written(tree any) (values []string) {
	kube.Walk(tree, func(object map[string]any) {
		for _, value := range valuesOf(object) {
			values = append(values, writtenIn(value)...)
		}
	})
	kube.MapText(tree, func(text string) string {
		values = append(values, writtenInManifest(text)...)
		return text
	})
	return values
}

// Withheld reports whether a tree has a Secret whose values were taken out when it was saved.
func Withheld(tree any) (found bool) {
	kube.Walk(tree, func(object map[string]any) {
		for _, value := range valuesOf(object) {
			found = found || value == history.Redacted || value == redactedData
		}
	})
	kube.MapText(tree, func(text string) string {
		found = found || text == redactedManifest
		return text
	})
	return found
}

func writtenIn(value string) (pieces []string) {
	if value == history.Redacted || value == redactedData {
		return nil
	}
	if !action.MatchString(value) {
		return []string{value}
	}
	pieces = action.Split(value, -1)
	for _, a := range action.FindAllString(value, -1) {
		if !reads.MatchString(a) { // the strings of one that does are names
			pieces = append(pieces, literalsOf(a)...)
		}
	}
	var worded []string
	for _, piece := range pieces {
		for line := range strings.Lines(piece) {
			if strings.ContainsFunc(verbs.ReplaceAllString(line, ""), inWord) {
				worded = append(worded, strings.TrimSpace(line))
			}
		}
	}
	return worded
}

func literalsOf(action string) (texts []string) {
	for _, q := range literal.FindAllString(action, -1) {
		text, _ := strconv.Unquote(q) // one that is malformed is no literal
		texts = append(texts, text)
	}
	return texts
}

var (
	actionLine = regexp.MustCompile(`(?m)^[ \t]*(\{\{.*?\}\}[ \t]*)+$`)
	slot       = regexp.MustCompile(`<action-(\d+)>`)
)

// writtenInManifest reads a text that may be YAML or JSON with template actions. If it has a
// Secret and cannot be read, the whole text is the value.
func writtenInManifest(text string) (values []string) {
	if !namesSecret.MatchString(text) || !hasData.MatchString(text) {
		return nil
	}
	var actions []string
	plain := action.ReplaceAllStringFunc(actionLine.ReplaceAllString(text, ""), func(a string) string {
		actions = append(actions, a)
		return fmt.Sprintf("<action-%d>", len(actions)-1)
	})
	documents, err := yamlfile.Parse("", []byte(plain))
	if err != nil {
		return []string{text}
	}
	restore := func(text string) string {
		return slot.ReplaceAllStringFunc(text, func(s string) string {
			if i, _ := strconv.Atoi(slot.FindStringSubmatch(s)[1]); i < len(actions) {
				return actions[i]
			}
			return s
		})
	}
	for _, document := range documents {
		tree := kube.MapText(document.Tree(), restore)
		if _, isText := tree.(string); isText {
			return []string{text}
		}
		values = append(values, Written(tree)...)
	}
	// A variable that is set on a line of its own may be what a value prints.
	for _, line := range actionLine.FindAllString(text, -1) {
		if strings.Contains(line, "=") && !reads.MatchString(line) {
			values = append(values, literalsOf(line)...)
		}
	}
	return values
}

// redactedManifest stands in for a manifest that is held as text. It reads as an empty list.
const redactedManifest = "[] # " + history.Redacted

// Redact returns a copy of a tree without what Written finds in it, which is still valid input.
func Redact(tree any) any {
	tree = kube.MapText(tree, func(text string) string { return text })
	kube.Walk(tree, func(object map[string]any) {
		if object["kind"] != secretKind {
			return
		}
		for field, standIn := range map[string]string{"data": redactedData, "stringData": history.Redacted} {
			values := kube.Map(object[field])
			for key, value := range values {
				if value != nil && value != "" && writtenIn(fmt.Sprint(value)) != nil {
					values[key] = standIn
				}
			}
			if text, isText := object[field].(string); isText && writtenIn(text) != nil {
				object[field] = standIn
			}
		}
		if annotations := kube.Map(kube.At(object, "metadata", "annotations")); annotations[lastApplied] != nil {
			annotations[lastApplied] = history.Redacted
		}
	})
	return kube.MapText(tree, func(text string) string {
		if writtenInManifest(text) != nil {
			return redactedManifest
		}
		return text
	})
}

// namesIn returns what identifies the objects in some trees.
func namesIn(trees []any) (names []string) {
	seen := map[string]bool{}
	kube.Walk(trees, func(object map[string]any) {
		for _, path := range [...][]string{{"apiVersion"}, {"kind"}, {"metadata", "namespace"}, {"metadata", "name"}} {
			if name := kube.Text(object, path...); !seen[name] && !strings.Contains(name, "{{") {
				seen[name] = true
				names = append(names, name)
			}
		}
	})
	return names
}
