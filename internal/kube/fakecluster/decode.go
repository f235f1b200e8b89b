package fakecluster

import (
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// decodeBody finds fault with the parts of a request that admission never sees: metadata that an Object cannot
// hold, and a status that the server is about to drop. old is nil for a creation.
func decodeBody(r kube.Request, old *kube.Object) (warnings []string, err error) {
	body := r.Verbatim
	if body == nil {
		dropsStatus := r.Kind.HasStatusSubresource && r.Object.Status != nil && (old == nil || r.Object.Status != old.Status)
		if !r.Strict || !dropsStatus || !r.Kind.Builtin && r.Kind.Definition == nil {
			return nil, nil
		}
		body = kube.OfTree(r.Object.Tree())
	}
	unknown, err := unknownFields(r, body)
	switch {
	case err != nil:
		return nil, kube.Undecodable(r.Object, err.Error())
	case r.Strict && len(unknown) > 0:
		return nil, kube.NotStrict(r.Object, unknown)
	}
	return unknown, nil
}

func unknownFields(r kube.Request, body *kube.Part) (unknown []string, err error) {
	if r.Kind.Builtin && !r.Kind.Is(api.CRD) {
		_, unknown, err = toInternal(body.JSON(), schema.FromAPIVersionAndKind(r.Object.APIVersion, r.Object.Kind))
		return unknown, err
	}
	_, _, paths, err := objectmeta.GetObjectMetaWithOptions(body.Map(), objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	for _, path := range paths {
		unknown = append(unknown, kube.UnknownField(path))
	}
	if s, checked := schemaOf(r); checked {
		unknown = append(unknown, s.prune(runtime.DeepCopyJSON(body.Map()))...)
	}
	return unknown, err
}
