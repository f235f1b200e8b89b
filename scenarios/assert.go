package scenarios

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Of an object's metadata, musthave reads only the first list. The second is what a server stamps, which a saved object has.
var (
	comparedMetadata   = []string{"name", "namespace", "labels", "annotations"}
	stampedMetadata    = []string{"uid", "resourceVersion", "creationTimestamp", "generation", "managedFields", "selfLink"}
	uncomparedMetadata = []string{"generateName", "finalizers", "ownerReferences", "deletionTimestamp", "deletionGracePeriodSeconds"}
)

// asserted reads an assert's objects. They are not among the steps' objects: they make nothing, so nothing may be assumed from them.
func (l *loader) asserted(n *yamlfile.Node) (trees []map[string]any) {
	if n.IsList() && len(n.Items) == 0 {
		l.problems.Add(n.Position, "this assert has no object", "")
	}
	warned := map[string]bool{}
	for _, document := range l.documents(n) {
		tree, _ := stepTree(document)
		o, err := kube.FromTree(tree)
		if err != nil {
			l.problems.Take(document.Position, err)
			continue
		}
		if o.APIVersion == "" || o.Kind == "" {
			l.problems.Add(document.Position, "an asserted object needs apiVersion and kind", "")
		}
		for _, field := range kube.Keys(kube.Map(tree["metadata"])) {
			at := document.Get("metadata", field).Position
			switch {
			case slices.Contains(comparedMetadata, field), warned[field]:
			case slices.Contains(uncomparedMetadata, field):
				l.Warnings.Add(at, fmt.Sprintf("an assert does not compare metadata.%s, for musthave does not", field), "")
				warned[field] = true
			default:
				l.problems.Add(at, fmt.Sprintf("an assert cannot compare metadata.%s", field), yamlfile.Suggest(field, comparedMetadata))
			}
		}
		trees = append(trees, tree)
	}
	return trees
}
