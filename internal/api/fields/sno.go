package fields

import (
	"slices"
	"sync"
)

// ofSNO is the text under sno/. It is a table of its own, because a hub makes nothing of these kinds.
var ofSNO = sync.OnceValue(func() *table {
	t, err := parse(files, "sno")
	if err != nil {
		panic(err) // the data is the project's own, and a test loads it
	}
	for _, kind := range t.kinds {
		shipped().complete(kind) // for the keys in metadata that controllers read
	}
	return t
})

// OnSNO returns the names and types of the fields of a kind that an SNO's operators bring, or nil.
func OnSNO(apiVersion, name string) *Kind { return ofSNO().find(apiVersion, name) }

// Mend returns a hint for a path that a server found unknown in a kind of an SNO, or "" if it is no slip.
func Mend(kindName string, path Path) string {
	at := slices.IndexFunc(ofSNO().kinds, func(k *Kind) bool { return k.Name == kindName })
	if at < 0 {
		return ""
	}
	var tree any = true
	for _, step := range slices.Backward(path) {
		if key, isKey := step.(string); isKey {
			tree = map[string]any{key: tree}
		} else {
			tree = []any{tree}
		}
	}
	object, _ := tree.(map[string]any)
	for _, issue := range ofSNO().kinds[at].Check(object, Reading{}) {
		if issue.Fault == Unknown && issue.Grave {
			return issue.Hint
		}
	}
	return ""
}
