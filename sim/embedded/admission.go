package embedded

import (
	"context"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/clusterinstance"
	"github.com/snosim/snosim/internal/kube"
)

// onCreate stands in for the policy webhook. It also drops managedFields, which the server then
// never tracks for the object: that saves a third of each later write.
type onCreate struct {
	*admission.Handler
	policyWebhook bool
}

func (c onCreate) Admit(_ context.Context, a admission.Attributes, _ admission.ObjectInterfaces) error {
	if object, err := meta.Accessor(a.GetObject()); err == nil {
		object.SetManagedFields(nil)
	}
	custom, isCustom := a.GetObject().(*unstructured.Unstructured)
	if !isCustom || !c.policyWebhook || a.GetKind().GroupKind() != api.Policy.ID.Value() {
		return nil
	}
	policy, err := kube.FromTree(custom.Object)
	if err != nil {
		return err
	}
	if objection := api.CheckPolicy(policy); objection != "" {
		return forbidden(objection)
	}
	return nil
}

func forbidden(objection string) error {
	return &apierrors.StatusError{ErrStatus: metav1.Status{Status: metav1.StatusFailure, Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden, Message: objection}}
}

// siteWebhook stands in for the webhooks of ClusterInstances and hosts.
type siteWebhook struct{ *admission.Handler }

func (siteWebhook) Validate(_ context.Context, a admission.Attributes, _ admission.ObjectInterfaces) error {
	kind := a.GetKind().GroupKind()
	if kind != api.ClusterInstance.ID.Value() && kind != api.BareMetalHost.ID.Value() || a.GetSubresource() != "" {
		return nil
	}
	old, err := customObject(a.GetOldObject())
	if err != nil {
		return err
	}
	next, err := customObject(a.GetObject())
	if err != nil || next == nil {
		return err
	}
	if objection := clusterinstance.Admit(old, next); objection != "" {
		return forbidden(objection)
	}
	return nil
}

// groupUpgradeRules stands in for the CEL rules of the ImageBasedGroupUpgrade's CRD.
type groupUpgradeRules struct{ *admission.Handler }

func (groupUpgradeRules) Validate(_ context.Context, a admission.Attributes, _ admission.ObjectInterfaces) error {
	kind := a.GetKind().GroupKind()
	if kind != api.GroupUpgrade.ID.Value() || a.GetSubresource() != "" {
		return nil
	}
	old, err := customObject(a.GetOldObject())
	if err != nil {
		return err
	}
	next, err := customObject(a.GetObject())
	if err != nil || next == nil {
		return err
	}
	if problems := api.CheckGroupUpgrade(old, next); problems != nil {
		return apierrors.NewInvalid(kind, next.Name, problems)
	}
	return nil
}

// customObject returns nil where there is no object of a custom kind.
func customObject(object runtime.Object) (*kube.Object, error) {
	custom, isCustom := object.(*unstructured.Unstructured)
	if !isCustom {
		return nil, nil
	}
	return kube.FromTree(custom.Object)
}
