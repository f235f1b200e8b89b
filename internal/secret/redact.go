package secret

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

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
	return kube.MapText(tree, redactManifest)
}

// redactManifest replaces the values within a manifest's text. If one cannot be told from the text around it, all goes.
func redactManifest(text string) string {
	values := longestFirst(writtenInManifest(text))
	if len(values) == 0 {
		return text
	}
	redacted := text
	for _, value := range slices.Compact(slices.Clone(values)) {
		others := slices.DeleteFunc(slices.Clone(values), func(other string) bool { return other == value })
		if value == text || strings.Count(redacted, value) != len(values)-len(others) {
			return redactedManifest
		}
		redacted = strings.ReplaceAll(redacted, value, redactedData)
	}
	if len(writtenInManifest(redacted)) > 0 {
		return redactedManifest
	}
	return redacted
}

// Withheld reports whether a tree has a Secret whose values were taken out when it was saved.
func Withheld(tree any) (found bool) {
	kube.Walk(tree, func(object map[string]any) {
		for _, value := range valuesOf(object) {
			found = found || isStandIn(value)
		}
	})
	kube.MapText(tree, func(text string) string {
		found = found || text == redactedManifest || strings.Contains(text, redactedData)
		return text
	})
	return found
}
