package mirror

import (
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	"github.com/snosim/snosim/internal/kube"
)

// selection is what a list or a watch is about.
type selection struct {
	namespace string
	labels    labels.Selector
	fields    fields.Selector
}

// selectionOf refuses the selectors that a server does.
func selectionOf(kind *kube.Kind, apiVersion, namespace string, options metav1.ListOptions) (s selection, err error) {
	s.namespace = namespace
	s.labels, err = labels.Parse(options.LabelSelector)
	if err != nil {
		return s, apierrors.NewBadRequest(err.Error())
	}
	s.fields, err = fields.ParseSelector(options.FieldSelector)
	if err != nil {
		return s, apierrors.NewBadRequest(err.Error())
	}
	for _, term := range s.fields.Requirements() {
		if err := checkField(kind, schema.FromAPIVersionAndKind(apiVersion, kind.Name), term.Field); err != nil {
			return s, apierrors.NewBadRequest(err.Error())
		}
	}
	return s, nil
}

func checkField(kind *kube.Kind, gvk schema.GroupVersionKind, field string) error {
	if kind.Builtin {
		_, _, err := legacyscheme.Scheme.ConvertFieldLabel(gvk, field, "")
		return err
	}
	if field == "metadata.name" || field == "metadata.namespace" && kind.Namespaced {
		return nil
	}
	if kind.Definition != nil {
		for _, v := range kube.As[apiextensionsv1.CustomResourceDefinitionSpec](kind.Definition).Versions {
			if v.Name == gvk.Version && slices.Contains(v.SelectableFields, apiextensionsv1.SelectableField{JSONPath: "." + field}) {
				return nil
			}
		}
	}
	return fmt.Errorf("field label not supported: %s", field)
}

// oddFields are those of Kubernetes' kinds that lie elsewhere than their name says, or have a value when absent.
var oddFields = map[string]struct{ path, absent string }{
	"Event source":            {"source.component", ""},
	"Job status.successful":   {"status.succeeded", "0"},
	"Node spec.unschedulable": {"spec.unschedulable", "false"},
	"Pod spec.hostNetwork":    {"spec.hostNetwork", "false"},
}

func fieldOf(o *kube.Object, field string) string {
	path, absent := field, ""
	if odd, is := oddFields[o.Kind+" "+field]; is {
		path, absent = odd.path, odd.absent
	}
	if value := kube.At(o.Tree(), strings.Split(path, ".")...); value != nil {
		return fmt.Sprint(value)
	}
	return absent
}

func (s selection) has(v version) bool {
	if v.Object == nil || s.namespace != "" && v.Namespace != s.namespace {
		return false
	}
	values := fields.Set{}
	for _, term := range s.fields.Requirements() {
		values[term.Field] = fieldOf(v.Object, term.Field)
	}
	return s.labels.Matches(labels.Set(v.Labels)) && s.fields.Matches(values)
}
