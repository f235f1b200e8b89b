package dump

import (
	"cmp"
	"regexp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
)

const (
	lastApplied  = "kubectl.kubernetes.io/last-applied-configuration"
	rawTemplates = "object-templates-raw"
)

var encrypted = regexp.MustCompile(`\$ocm_encrypted:[A-Za-z0-9+/=]+`)

// Shown returns an object without what a server stamps on it, and without all that the scopes know to come from a Secret.
func Shown(o *kube.Object, scopes []secret.Scope) map[string]any {
	o = o.Copy()
	o.Annotations = kube.Without(o.Annotations, lastApplied) // it repeats the object as text
	tree := o.Tree()
	tree["metadata"] = kube.Without(kube.Map(tree["metadata"]), "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields")
	for _, scope := range scopes {
		tree = kube.Map(withinText(scope, place{}, scope.Tree(tree)))
	}
	return tree
}

// place is the nearest kind and the nearest key above a value.
type place struct{ kind, key string }

// withinText withholds where a value is no field of its own, and so the ledger would not know it by
// its place: in policies' templates, in messages, and in the names by which one object refers to another.
func withinText(scope secret.Scope, at place, tree any) any {
	switch tree := tree.(type) {
	case map[string]any:
		out := make(map[string]any, len(tree))
		for name, value := range tree {
			out[name] = withinText(scope, place{cmp.Or(kube.Text(tree, "kind"), at.kind), name}, value)
		}
		return out
	case []any:
		out := make([]any, len(tree))
		for i, item := range tree {
			out[i] = withinText(scope, at, item)
		}
		return out
	case string:
		return shownText(scope, at, tree)
	}
	return tree
}

func shownText(scope secret.Scope, at place, text string) string {
	if draft, found := scope.Draft(text); found {
		return secret.Label(draft.Origin)
	}
	if encrypted.MatchString(text) || at.key == rawTemplates && scope.Reached() {
		return history.Redacted
	}
	switch at.key {
	case "message", "reason", api.HubTemplatesError:
		return scope.Text(message.Brief(text))
	case "name":
		return scope.Ref(history.Ref{Kind: at.kind, Name: text}).Name
	case "namespace":
		return scope.Ref(history.Ref{Kind: at.kind, Namespace: text}).Namespace
	case "kind":
		return scope.Ref(history.Ref{Kind: text}).Kind
	}
	return text
}
