package embedded

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	clientscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/remote"
)

// protobufs reads the kinds that a typed client sends and gets as protobuf.
var protobufs = sync.OnceValue(func() runtime.Decoder {
	scheme := runtime.NewScheme()
	utilruntime.Must(errors.Join(clientscheme.AddToScheme(scheme), apiextensions.AddToScheme(scheme)))
	return protobuf.NewSerializer(scheme, scheme)
})

// asJSON converts a body from protobuf or YAML. It returns nil for one that is malformed.
func asJSON(body []byte, contentType string) []byte {
	if !strings.HasPrefix(contentType, runtime.ContentTypeProtobuf) {
		text, _ := utilyaml.ToJSON(body) // the server says what is wrong with it
		return text
	}
	object, kind, err := protobufs().Decode(body, nil, nil)
	if err != nil {
		return nil
	}
	object.GetObjectKind().SetGroupVersionKind(*kind)
	text, _ := json.Marshal(object) // an API type always can be
	return text
}

// objectIn returns the object in a body, or nil.
func objectIn(body []byte, contentType string) *kube.Object {
	text := asJSON(body, contentType)
	if !json.Valid(text) {
		return nil
	}
	object, err := kube.Decode(text, nil)
	if err != nil {
		return nil
	}
	return object
}

// refusalIn returns the error in a body, which need not be a Status.
func refusalIn(code int, body []byte, contentType string) error {
	if strings.HasPrefix(contentType, runtime.ContentTypeProtobuf) {
		body = asJSON(body, contentType)
	}
	return remote.StatusError(code, body)
}

// patchIn returns what a patch sets beyond the metadata, and the top-level fields that it touches. Apply touches all.
func patchIn(body []byte, contentType string) (sets *kube.Object, touches string) {
	var patch any
	if json.Unmarshal(asJSON(body, contentType), &patch) != nil {
		return nil, ""
	}
	tree := kube.Map(patch)
	if operations, isList := patch.([]any); isList {
		tree = treeOf(operations)
	}
	sets, _ = kube.FromTree(kube.Without(tree, "metadata")) // only metadata can be ill-typed
	if strings.HasPrefix(contentType, string(types.ApplyYAMLPatchType)) {
		return sets, ""
	}
	onlyLocks := len(kube.Without(kube.Map(tree["metadata"]), "resourceVersion")) == 0
	fields := slices.DeleteFunc(kube.Keys(tree), func(field string) bool { return field == "metadata" && onlyLocks })
	return sets, strings.Join(fields, ", ")
}

// treeOf puts the values of a JSON patch at their paths, with a list's index as a key.
func treeOf(operations []any) map[string]any {
	tree := map[string]any{}
	for _, operation := range operations {
		keys, at := strings.Split(strings.TrimPrefix(kube.Text(operation, "path"), "/"), "/"), tree
		for _, key := range keys[:len(keys)-1] {
			if kube.Map(at[key]) == nil {
				at[key] = map[string]any{}
			}
			at = kube.Map(at[key])
		}
		at[keys[len(keys)-1]] = kube.At(operation, "value")
	}
	return tree
}
