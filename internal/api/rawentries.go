package api

import (
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// RawEntries returns the entries of a raw template as they were written, with Unresolved for its actions.
// It returns none for a text that is no YAML until it is resolved.
func RawEntries(raw string) []any {
	text := action.ReplaceAllLiteralString(actionLine.ReplaceAllString(raw, ""), Unresolved)
	documents, err := yamlfile.Parse("", []byte(text))
	if err != nil || len(documents) == 0 {
		return nil
	}
	return kube.List(documents[0].StrictTree())
}
