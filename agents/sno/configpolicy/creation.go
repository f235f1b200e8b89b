package configpolicy

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"github.com/snosim/snosim/internal/kube"
)

// blueprint is a definition as an object. The fleet shares it, and so its Parts.
type blueprint struct {
	object *kube.Object
	// whole is false if the metadata has unknown or ill-typed fields, which the object then lacks.
	whole bool
}

func blueprintOf(definition *kube.Part) blueprint {
	return kube.Memo(definition, func() blueprint {
		tree := definition.Map()
		unknown, err := kjson.UnmarshalStrict(kube.OfTree(tree["metadata"]).JSON(), &metav1.ObjectMeta{})
		o, treeErr := fromTree(tree)
		if treeErr != nil {
			o, _ = fromTree(kube.Without(tree, "metadata")) // only the metadata can be at fault
		}
		return blueprint{o, len(unknown) == 0 && err == nil && treeErr == nil}
	})
}

// creation returns the request that creates a target, with all that its definition says.
func creation(at target) kube.Request {
	b := blueprintOf(at.definition)
	r := kube.Request{Verb: kube.Create, Object: b.object.Copy()}
	r.Object.Namespace, r.Object.Name = at.key.Namespace, at.key.Name
	if !b.whole {
		tree := at.definition.Map()
		metadata := kube.Union(kube.Map(tree["metadata"]), map[string]any{"name": at.key.Name, "namespace": at.key.Namespace})
		r.Verbatim = kube.OfTree(kube.With(tree, "metadata", any(metadata)))
	}
	return r
}

// readableHeader reports whether the fields that identify a definition are strings, where it has them.
func readableHeader(definition *kube.Part) bool {
	tree := definition.Map()
	if tree["metadata"] != nil && kube.Map(tree["metadata"]) == nil {
		return false
	}
	for _, value := range [...]any{tree["apiVersion"], tree["kind"], kube.At(tree, "metadata", "name"), kube.At(tree, "metadata", "namespace")} {
		if _, isText := value.(string); value != nil && !isText {
			return false
		}
	}
	return true
}
