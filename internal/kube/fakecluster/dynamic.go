package fakecluster

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/fake"
	k8stesting "k8s.io/client-go/testing"

	"github.com/snosim/snosim/internal/kube"
)

// Dynamic returns client-go's dynamic/fake client with this cluster behind it, for the kinds
// given. Agents call Handle directly: dynamic/fake copies every object and keeps every request.
// A watch is accepted or refused, but delivers nothing; changes arrive through OnChange.
func (c *Cluster) Dynamic(identity string, kinds ...*kube.Kind) dynamic.Interface {
	listKinds, byResource := map[schema.GroupVersionResource]string{}, map[schema.GroupVersionResource]*kube.Kind{}
	for _, kind := range kinds {
		resource := kind.Resource().WithVersion(kind.Version)
		listKinds[resource], byResource[resource] = kind.Name+"List", kind
	}
	client := fake.NewSimpleDynamicClientWithCustomListKinds(runtime.NewScheme(), listKinds)
	client.PrependReactor("*", "*", func(action k8stesting.Action) (bool, runtime.Object, error) {
		answer, err := c.react(identity, byResource[action.GetResource()], action)
		return true, answer, err
	})
	client.PrependWatchReactor("*", func(action k8stesting.Action) (bool, watch.Interface, error) {
		_, err := c.Handle(kube.Request{Verb: kube.Watch, Object: byResource[action.GetResource()].New(action.GetNamespace(), "")})
		return true, watch.NewEmptyWatch(), err
	})
	return client
}

func (c *Cluster) react(identity string, kind *kube.Kind, action k8stesting.Action) (runtime.Object, error) {
	r, err := kube.Request{Identity: identity}, error(nil)
	switch action := action.(type) {
	case k8stesting.ListActionImpl: // dynamic/fake applies the label selector itself
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(action.GetKind())
		for _, o := range c.List(kind, action.Namespace) {
			list.Items = append(list.Items, *toUnstructured(o))
		}
		return list, nil
	case k8stesting.GetActionImpl:
		r.Verb, r.Object = kube.Get, kind.New(action.Namespace, action.Name)
	case k8stesting.DeleteActionImpl:
		r.Verb, r.Object = kube.Delete, kind.New(action.Namespace, action.Name)
	case k8stesting.CreateActionImpl:
		r.Verb, r.Strict = kube.Create, action.CreateOptions.FieldValidation == "Strict"
		r.Object, err = kube.FromTree(action.Object.(*unstructured.Unstructured).Object)
	case k8stesting.UpdateActionImpl:
		r.Verb = map[string]kube.Verb{"": kube.Update, "status": kube.UpdateStatus, "finalize": kube.Finalize}[action.Subresource]
		r.Strict = action.UpdateOptions.FieldValidation == "Strict"
		r.Object, err = kube.FromTree(action.Object.(*unstructured.Unstructured).Object)
	default:
		err = fmt.Errorf("a fake cluster does not serve %s", action.GetVerb())
	}
	if err != nil {
		return nil, err
	}
	response, err := c.Handle(r)
	if response.Object == nil {
		return nil, err
	}
	return toUnstructured(response.Object), nil
}

func toUnstructured(o *kube.Object) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: runtime.DeepCopyJSON(o.Tree())}
}
