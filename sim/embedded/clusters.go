package embedded

import (
	"context"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/client-go/kubernetes"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// trustedGroup holds every identity that is not restricted.
const trustedGroup = "snosim:trusted"

// clusterFlags say how the server tells its clusters apart, and whether it holds them to their roles.
func (s *server) clusterFlags() []string {
	flags := []string{"--authorization-mode=AlwaysAllow"}
	if s.options.Restricted != nil {
		flags = []string{"--authorization-mode=RBAC"}
	}
	if s.options.ClientCA != nil {
		flags = append(flags, "--client-ca-file="+s.path(clientCAFile))
	}
	return flags
}

// trust lets the identities that are not restricted do everything, and returns once the server goes by that.
func (s *server) trust(ctx context.Context) error {
	if s.options.Restricted == nil {
		return nil
	}
	client, err := kubernetes.NewForConfig(s.Config)
	if err != nil {
		return err
	}
	_, err = client.RbacV1().ClusterRoleBindings().Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: trustedGroup}, Subjects: []rbacv1.Subject{api.Group(trustedGroup)},
		RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: api.ClusterRole.Name, Name: "cluster-admin"},
	}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		Groups: []string{trustedGroup}, ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "create", Resource: api.Namespace.Plural},
	}}
	return wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		answer, err := client.AuthorizationV1().SubjectAccessReviews().Create(ctx, review, metav1.CreateOptions{})
		return err == nil && answer.Status.Allowed, err
	})
}

// clusterWebhook stands in for the webhook that gives a ManagedCluster its set, and its taints their time.
type clusterWebhook struct {
	*admission.Handler
	on bool
}

func (w clusterWebhook) Admit(_ context.Context, a admission.Attributes, _ admission.ObjectInterfaces) error {
	cluster, isCustom := a.GetObject().(*unstructured.Unstructured)
	if !w.on || !isCustom || a.GetKind().GroupKind() != api.ManagedCluster.ID.Value() || a.GetSubresource() != "" {
		return nil
	}
	if cluster.GetLabels()[api.ClusterSetLabel] == "" {
		cluster.SetLabels(kube.With(cluster.GetLabels(), api.ClusterSetLabel, api.DefaultClusterSet))
	}
	for _, entry := range kube.List(kube.At(cluster.Object, "spec", "taints")) {
		if taint := kube.Map(entry); taint != nil && taint["timeAdded"] == nil {
			taint["timeAdded"] = time.Now().UTC().Format(time.RFC3339)
		}
	}
	return nil
}
