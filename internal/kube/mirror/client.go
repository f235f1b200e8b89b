package mirror

import (
	"context"
	"errors"
	"slices"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/fake"
	k8stesting "k8s.io/client-go/testing"

	"github.com/snosim/snosim/internal/kube"
)

// Client returns access to the cluster that refuses every write.
func (m *Mirror) Client() dynamic.Interface { return client{m} }

type client struct{ mirror *Mirror }

func (c client) Resource(name schema.GroupVersionResource) dynamic.NamespaceableResourceInterface {
	return resource{mirror: c.mirror, name: name}.in("")
}

// resource is a client of dynamic/fake with its reads replaced. Those of dynamic/fake know no field selector or
// context, keep every request, and panic at a bad selector, at a kind that came later, and at a watch that is read slowly.
type resource struct {
	dynamic.ResourceInterface
	mirror    *Mirror
	name      schema.GroupVersionResource
	namespace string
}

func (r resource) Namespace(namespace string) dynamic.ResourceInterface { return r.in(namespace) }

func (r resource) in(namespace string) resource {
	writes := &fake.FakeDynamicClient{}
	writes.AddReactor("*", "*", func(k8stesting.Action) (bool, runtime.Object, error) {
		return true, nil, apierrors.NewForbidden(r.name.GroupResource(), "", errReadOnly)
	})
	r.ResourceInterface, r.namespace = writes.Resource(r.name).Namespace(namespace), namespace
	return r
}

var errReadOnly = errors.New("this client only reads: change an SNO with the scenario's timeline")

// kind returns the resource's kind, or the answer to any request about it.
func (r resource) kind(ctx context.Context) (*kube.Kind, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	kind, err := r.mirror.kindOf(r.name)
	if err == nil && !kind.Namespaced && r.namespace != "" {
		return nil, errNotServed
	}
	return kind, err
}

func (r resource) apiVersion() string { return r.name.GroupVersion().String() }

func (r resource) selection(ctx context.Context, options metav1.ListOptions) (*kube.Kind, selection, error) {
	kind, err := r.kind(ctx)
	if err != nil {
		return nil, selection{}, err
	}
	selected, err := selectionOf(kind, r.apiVersion(), r.namespace, options)
	return kind, selected, err
}

// show returns a copy for the caller to keep. Nothing converts between the versions of a kind.
func (r resource) show(v version) *unstructured.Unstructured {
	shown := &unstructured.Unstructured{Object: runtime.DeepCopyJSON(v.Tree())}
	shown.SetAPIVersion(r.apiVersion())
	shown.SetResourceVersion(strconv.FormatUint(v.revision, 10))
	return shown
}

func (r resource) Get(ctx context.Context, name string, _ metav1.GetOptions, subresources ...string) (*unstructured.Unstructured, error) {
	kind, err := r.kind(ctx)
	if err != nil {
		return nil, err
	}
	ofStatus := kind.HasStatusSubresource && slices.Equal(subresources, []string{"status"})
	if len(subresources) > 0 && !ofStatus || kind.Namespaced && r.namespace == "" {
		return nil, errNotServed
	}
	var found version
	r.mirror.read(kind, func(j *journal, _ uint64) { found = j.objects[kube.Key{Namespace: r.namespace, Name: name}] })
	if found.Object == nil {
		return nil, apierrors.NewNotFound(kind.Resource(), name)
	}
	return r.show(found), nil
}

// List returns all in one page, as a server may.
func (r resource) List(ctx context.Context, options metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	kind, selected, err := r.selection(ctx, options)
	if err != nil {
		return nil, err
	}
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(r.name.GroupVersion().WithKind(kind.Name + "List"))
	var all []version
	r.mirror.read(kind, func(j *journal, revision uint64) {
		all = j.list()
		list.SetResourceVersion(strconv.FormatUint(revision, 10))
	})
	if options.ResourceVersionMatch == metav1.ResourceVersionMatchExact && options.ResourceVersion != list.GetResourceVersion() {
		return nil, errExpired(options.ResourceVersion)
	}
	for _, v := range all {
		if selected.has(v) {
			list.Items = append(list.Items, *r.show(v))
		}
	}
	return list, nil
}

func errExpired(resourceVersion string) error {
	return apierrors.NewResourceExpired("too old resource version: " + resourceVersion)
}
