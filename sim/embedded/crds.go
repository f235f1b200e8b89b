package embedded

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"github.com/snosim/snosim/internal/kube"
)

// installCRDs does without envtest, whose first line of log settles controller-runtime's logger for the whole process.
func (s *server) installCRDs(ctx context.Context) error {
	client, err := clientset.NewForConfig(s.Config)
	if err != nil {
		return err
	}
	crds, err := decodeCRDs(s.options.CRDs)
	if err != nil {
		return err
	}
	for _, step := range []func(context.Context, clientset.Interface, *apiextensionsv1.CustomResourceDefinition) error{createCRD, awaitServed, backdate} {
		for _, name := range kube.Keys(crds) {
			if err := step(ctx, client, crds[name]); err != nil {
				return fmt.Errorf("the CRD %s: %w", name, err)
			}
		}
	}
	return nil
}

// decodeCRDs returns the last CRD of each name.
func decodeCRDs(objects []*kube.Object) (map[string]*apiextensionsv1.CustomResourceDefinition, error) {
	crds := map[string]*apiextensionsv1.CustomResourceDefinition{}
	for _, o := range objects {
		crd := &apiextensionsv1.CustomResourceDefinition{}
		if err := json.Unmarshal(o.JSON(), crd); err != nil {
			return nil, fmt.Errorf("the CRD %s: %w", o.Name, err)
		}
		crd.Spec.Conversion = nil // no webhook runs here to convert
		crds[o.Name] = crd
	}
	return crds, nil
}

func createCRD(ctx context.Context, client clientset.Interface, crd *apiextensionsv1.CustomResourceDefinition) error {
	_, err := client.ApiextensionsV1().CustomResourceDefinitions().Create(ctx, crd, metav1.CreateOptions{})
	return err
}

// awaitServed waits until discovery lists the kind in each of its versions.
func awaitServed(ctx context.Context, client clientset.Interface, crd *apiextensionsv1.CustomResourceDefinition) error {
	return wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		stored, err := client.ApiextensionsV1().CustomResourceDefinitions().Get(ctx, crd.Name, metav1.GetOptions{})
		if err != nil {
			return false, err
		}
		if apihelpers.IsCRDConditionFalse(stored, apiextensionsv1.NamesAccepted) {
			return false, fmt.Errorf("its names are taken: %s", apihelpers.FindCRDCondition(stored, apiextensionsv1.NamesAccepted).Message)
		}
		for _, version := range crd.Spec.Versions {
			if !version.Served {
				continue
			}
			served, err := client.Discovery().ServerResourcesForGroupVersion(crd.Spec.Group + "/" + version.Name)
			if apierrors.IsNotFound(err) || apierrors.IsServiceUnavailable(err) {
				return false, nil
			}
			if err != nil || !slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Name == crd.Spec.Names.Plural }) {
				return false, err
			}
		}
		return true, nil
	})
}

// backdate is for speed: the server sleeps 2 s on every create within 2 s of a CRD being established.
func backdate(ctx context.Context, client clientset.Interface, crd *apiextensionsv1.CustomResourceDefinition) error {
	crds := client.ApiextensionsV1().CustomResourceDefinitions()
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		stored, err := crds.Get(ctx, crd.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		for i := range stored.Status.Conditions {
			stored.Status.Conditions[i].LastTransitionTime = metav1.NewTime(time.Now().Add(-time.Minute))
		}
		_, err = crds.UpdateStatus(ctx, stored, metav1.UpdateOptions{})
		return err
	})
}
