package embedded

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/warning"

	"github.com/snosim/snosim/internal/kube"
)

// operatorAdmission stands in for the CRDs and webhooks of an SNO's operators.
type operatorAdmission struct {
	*admission.Handler
	current func() kube.Admission
}

// concerned returns nil for a request on which nothing has a say.
func (w operatorAdmission) concerned(a admission.Attributes) kube.Admission {
	if w.current == nil || a.GetSubresource() != "" {
		return nil
	}
	if gate := w.current(); gate != nil && gate.Covers(a.GetKind()) {
		return gate
	}
	return nil
}

func (w operatorAdmission) Admit(ctx context.Context, a admission.Attributes, _ admission.ObjectInterfaces) error {
	gate := w.concerned(a)
	custom, isCustom := a.GetObject().(*unstructured.Unstructured)
	if gate == nil || !isCustom {
		return nil
	}
	o, err := kube.FromTree(custom.Object)
	if err != nil {
		return err
	}
	old, err := customObject(a.GetOldObject())
	if err != nil {
		return err
	}
	pruned, err := gate.Decode(requestOf(a), o, old)
	for _, text := range pruned {
		warning.AddWarning(ctx, "", text)
	}
	if pruned != nil {
		custom.Object = kube.With(o.Tree(), "metadata", custom.Object["metadata"])
	}
	return err
}

func (w operatorAdmission) Validate(_ context.Context, a admission.Attributes, interfaces admission.ObjectInterfaces) error {
	gate := w.concerned(a)
	if gate == nil {
		return nil
	}
	o, err := asWritten(a, interfaces)
	if err != nil {
		return err
	}
	return gate.Validate(requestOf(a), o)
}

// asWritten returns the object in the request's version: admission gets Kubernetes' own kinds in their internal form.
func asWritten(a admission.Attributes, interfaces admission.ObjectInterfaces) (*kube.Object, error) {
	if o, err := customObject(a.GetObject()); o != nil || err != nil {
		return o, err
	}
	versioned, err := interfaces.GetObjectConvertor().ConvertToVersion(a.GetObject(), a.GetKind().GroupVersion())
	if err != nil {
		return nil, err
	}
	tree, err := runtime.DefaultUnstructuredConverter.ToUnstructured(versioned)
	if err != nil {
		return nil, err
	}
	return kube.FromTree(tree)
}

func requestOf(a admission.Attributes) kube.Request {
	r := kube.Request{Verb: kube.Create, DryRun: a.IsDryRun()}
	switch options := a.GetOperationOptions().(type) {
	case *metav1.CreateOptions:
		r.Strict = options.FieldValidation == metav1.FieldValidationStrict
	case *metav1.UpdateOptions:
		r.Verb, r.Strict = kube.Update, options.FieldValidation == metav1.FieldValidationStrict
	}
	return r
}
