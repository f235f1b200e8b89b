package embedded

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

func (s *server) installCRDs(ctx context.Context) error {
	options := envtest.CRDInstallOptions{MaxTime: time.Minute, PollInterval: 20 * time.Millisecond}
	for _, o := range s.options.CRDs {
		crd := &apiextensionsv1.CustomResourceDefinition{}
		if err := json.Unmarshal(o.JSON(), crd); err != nil {
			return fmt.Errorf("the CRD %s: %w", o.Name, err)
		}
		crd.Spec.Conversion = nil // no webhook runs here to convert
		options.CRDs = append(options.CRDs, crd)
	}
	if _, err := envtest.InstallCRDs(rest.CopyConfig(s.Config), options); err != nil {
		return err
	}
	client, err := clientset.NewForConfig(s.Config)
	if err != nil {
		return err
	}
	// The server sleeps 2 s on every create within 2 s of a CRD being established, so backdate that.
	crds := client.ApiextensionsV1().CustomResourceDefinitions()
	for _, o := range s.options.CRDs {
		if err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
			crd, err := crds.Get(ctx, o.Name, metav1.GetOptions{})
			if err != nil {
				return err
			}
			for i := range crd.Status.Conditions {
				crd.Status.Conditions[i].LastTransitionTime = metav1.NewTime(time.Now().Add(-time.Minute))
			}
			_, err = crds.UpdateStatus(ctx, crd, metav1.UpdateOptions{})
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}
