package fakecluster

import (
	"cmp"
	"context"

	"k8s.io/apiserver/pkg/authentication/user"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/apis/core"
	kjson "sigs.k8s.io/json"

	"github.com/snosim/snosim/internal/kube"
)

// admitBuiltin sends o the way the real server does: strict decoding, defaults, the internal
// type, the kind's strategy, and back.
func (c *Cluster) admitBuiltin(r kube.Request, o, old *kube.Object) (unknown []string, err error) {
	gvk := schema.FromAPIVersionAndKind(o.APIVersion, o.Kind)
	internal, unknown, err := toInternal(o.JSON(), gvk)
	if err != nil || len(unknown) > 1 {
		// Faults are named in the order of the text, and a dynamic client sorts its keys.
		internal, unknown, err = toInternal(kube.OfTree(o.Tree()).JSON(), gvk)
	}
	if err != nil {
		return nil, kube.Undecodable(o, err.Error())
	}
	if r.Strict && len(unknown) > 0 {
		return unknown, nil
	}
	if strategy := strategies[o.Kind]; strategy != nil && (r.Verb == kube.Create || r.Verb == kube.Update) {
		ctx := request.WithRequestInfo(request.WithNamespace(context.Background(), o.Namespace), &request.RequestInfo{
			IsResourceRequest: true, APIGroup: gvk.Group, APIVersion: gvk.Version, Resource: r.Kind.Plural,
		})
		ctx = request.WithUser(ctx, &user.DefaultInfo{Name: cmp.Or(r.User, r.Identity)})
		if err := c.runStrategy(ctx, r, strategy, internal, old); err != nil {
			return nil, err
		}
	} else if problems := validateMetadata(r.Kind, o, old); old != nil && len(problems) > 0 {
		return nil, apierrors.NewInvalid(gvk.GroupKind(), o.Name, problems)
	}
	external, err := legacyscheme.Scheme.ConvertToVersion(internal, gvk.GroupVersion())
	if err != nil {
		return nil, apierrors.NewInternalError(err)
	}
	if external, err = readBack(external, gvk); err != nil {
		return nil, apierrors.NewInternalError(err)
	}
	tree, err := runtime.DefaultUnstructuredConverter.ToUnstructured(external)
	if err != nil {
		return nil, apierrors.NewInternalError(err)
	}
	return unknown, takeContent(o, tree)
}

// protobuf is the form in which a server stores its own kinds.
type protobuf interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

// readBack does what storing an object and reading it again does: empty lists are lost, and defaults are set.
func readBack(o runtime.Object, gvk schema.GroupVersionKind) (runtime.Object, error) {
	if message, stored := o.(protobuf); stored {
		encoded, err := message.Marshal()
		if err != nil {
			return nil, err
		}
		o, _ = legacyscheme.Scheme.New(gvk) // it has made one before
		if err := o.(protobuf).Unmarshal(encoded); err != nil {
			return nil, err
		}
	}
	legacyscheme.Scheme.Default(o)
	return o, nil
}

func (c *Cluster) runStrategy(ctx context.Context, r kube.Request, strategy rest.RESTCreateUpdateStrategy, o runtime.Object, old *kube.Object) error {
	var before runtime.Object
	if old != nil {
		var err error
		before, _, err = toInternal(old.JSON(), schema.FromAPIVersionAndKind(r.Object.APIVersion, r.Object.Kind))
		if err != nil {
			return nil // a seeded object that no server would have taken gives no ground to refuse
		}
	}
	if _, isService := o.(*core.Service); isService {
		onRead, err := c.allocate(ctx, r, o, before)
		if err != nil {
			return err
		}
		defer onRead(o)
	}
	if old == nil {
		return rest.BeforeCreate(strategy, ctx, o)
	}
	return rest.BeforeUpdate(strategy, ctx, o, before)
}

func toInternal(text []byte, gvk schema.GroupVersionKind) (internal runtime.Object, unknown []string, err error) {
	external, err := legacyscheme.Scheme.New(gvk)
	if err != nil {
		return nil, nil, err
	}
	strict, err := kjson.UnmarshalStrict(text, external)
	if err != nil {
		return nil, nil, err
	}
	for _, problem := range strict {
		unknown = append(unknown, problem.Error())
	}
	legacyscheme.Scheme.Default(external)
	internal, err = legacyscheme.Scheme.UnsafeConvertToVersion(external, runtime.InternalGroupVersioner)
	return internal, unknown, err
}
