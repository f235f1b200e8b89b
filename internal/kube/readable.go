package kube

import (
	"encoding/json"
	"strings"
)

// Readable returns a tree as JSON for people to read: <, > and & stay as they are.
func Readable(tree any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(tree) // a tree always can be
	return strings.TrimSuffix(text.String(), "\n")
}
