package gitops

import (
	"strings"

	"github.com/snosim/snosim/internal/kube"
)

// overlay lays a PolicyGenTemplate's entry over a source object, which it changes and returns.
func overlay(source, entry tree) tree {
	metadata := kube.Copy(kube.Map(source["metadata"]))
	for _, key := range [...]string{"name", "namespace"} {
		if value := kube.Text(entry, "metadata", key); value != "" {
			metadata[key] = value
		}
	}
	for _, key := range [...]string{"labels", "annotations"} {
		if given := kube.Map(kube.At(entry, "metadata", key)); len(given) > 0 {
			metadata[key] = overlayMap(kube.Map(metadata[key]), given)
		}
	}
	source["metadata"] = metadata
	for _, section := range [...]string{"spec", "data", "status", "binaryData", "stringData"} {
		if kube.Map(source[section]) != nil || entry[section] != nil {
			source[section] = overlayMap(kube.Map(source[section]), kube.Map(entry[section]))
		}
	}
	return source
}

// overlayMap merges key by key, and drops the placeholders that nothing fills. It enters a
// nested map only where the overlay does.
func overlayMap(source, given tree) tree {
	merged := kube.Copy(source)
	for key, value := range source {
		if text, isText := value.(string); isText && given[key] == nil && (text == "" || strings.HasPrefix(text, "$")) {
			delete(merged, key)
		}
	}
	for key, value := range given {
		if value != nil {
			merged[key] = overlayValue(source[key], value)
		}
	}
	return merged
}

func overlayValue(source, given any) any {
	if kube.Map(source) != nil && kube.Map(given) != nil {
		return overlayMap(kube.Map(source), kube.Map(given))
	}
	items, overlays := kube.List(source), kube.List(given)
	if len(items) == 0 || kube.Map(items[0]) == nil || overlays == nil {
		return given
	}
	merged := append([]any{}, items...) // lists of maps merge by position
	for i, item := range overlays {
		if i < len(merged) {
			merged[i] = overlayValue(merged[i], item)
		} else {
			merged = append(merged, item)
		}
	}
	return merged
}
