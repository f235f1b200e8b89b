package admission

import "github.com/snosim/snosim/internal/kube"

// view returns an input as expressions see it. An object always has a spec, labels and annotations.
func view(value any) any {
	switch value := value.(type) {
	case *kube.Part:
		if value == nil {
			return map[string]any{}
		}
		return withoutNulls(asSent(value))
	case *kube.Object:
		tree := kube.Copy(kube.Map(view(value.Rest)))
		tree["apiVersion"], tree["kind"], tree["spec"] = value.APIVersion, value.Kind, view(value.Spec)
		tree["metadata"] = map[string]any{
			"name": value.Name, "namespace": value.Namespace, "labels": kube.Copy(value.Labels), "annotations": kube.Copy(value.Annotations),
		}
		if value.Status != nil {
			tree["status"] = view(value.Status)
		}
		return tree
	case []*kube.Object:
		trees := make([]any, len(value))
		for i, o := range value {
			trees[i] = view(o)
		}
		return trees
	}
	return value
}

// asSent returns a tree of the caller's own, as a server reads it from JSON: 2.0 is an integer.
func asSent(part *kube.Part) any { return kube.OfText(part.JSON()).Tree() }

// withoutNulls drops in place what a server drops.
func withoutNulls(tree any) any {
	kube.Walk(tree, func(fields map[string]any) {
		for key, value := range fields {
			if value == nil {
				delete(fields, key)
			}
		}
	})
	return tree
}
