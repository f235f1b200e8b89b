package secret

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/history"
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

func isStandIn(value string) bool { return value == history.Redacted || value == redactedData }

func writtenIn(value string) (pieces []string) {
	if isStandIn(value) {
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
			if strings.ContainsFunc(verbs.ReplaceAllString(line, ""), inWord) && !isStandIn(strings.TrimSpace(line)) {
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

var bareWord = regexp.MustCompile(`[.$]?\w+`)

// strayWords returns the bare words after a {{ in a Secret's value. Where the braces are only part
// of a password, a template's parser names such a word in its error.
func strayWords(tree any) (words []string) {
	kube.Walk(tree, func(object map[string]any) {
		for _, value := range valuesOf(object) {
			_, rest, _ := strings.Cut(value, "{{")
			for _, word := range bareWord.FindAllString(literal.ReplaceAllString(rest, " "), -1) {
				if word[0] != '.' && word[0] != '$' {
					words = append(words, word)
				}
			}
		}
	})
	return words
}
