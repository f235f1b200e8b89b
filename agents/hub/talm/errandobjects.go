package talm

import (
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// groundwork returns the actions that make the Job's namespace, and an account with the rights to run it.
func (v visit) groundwork() []*kube.Object {
	namespace := api.Namespace.New("", v.job.Namespace)
	namespace.Labels = map[string]string{"pod-security.kubernetes.io/enforce": "privileged"}
	namespace.Annotations = map[string]string{"workload.openshift.io/allowed": "management"}
	type grant struct {
		Role     rbacv1.RoleRef   `json:"roleRef"`
		Subjects []rbacv1.Subject `json:"subjects"`
	}
	binding := api.ClusterRoleBinding.New("", v.binding)
	binding.Rest = kube.Of(grant{
		Role:     rbacv1.RoleRef{APIGroup: api.ClusterRole.Group, Kind: api.ClusterRole.Name, Name: "cluster-admin"},
		Subjects: []rbacv1.Subject{{Kind: api.ServiceAccount.Name, Namespace: v.job.Namespace, Name: v.account}},
	})
	return []*kube.Object{
		v.creation("ns", namespace), v.creation("sa", api.ServiceAccount.New(v.job.Namespace, v.account)), v.creation("crb", binding),
	}
}

// newJob returns a Job that gets one try. No pod runs, so it has no more of one than a server asks for.
func (e *errand) newJob(deadline time.Duration) *kube.Object {
	pod := corev1.PodSpec{
		ServiceAccountName: e.account, RestartPolicy: corev1.RestartPolicyNever,
		Containers: []corev1.Container{{Name: e.name, Image: e.name}},
	}
	spec := batchv1.JobSpec{ActiveDeadlineSeconds: new(int64(deadline.Seconds())), BackoffLimit: new(int32), Template: corev1.PodTemplateSpec{Spec: pod}}
	return api.Job.New(e.job.Namespace, e.job.Name).WithSpec(kube.OfText(kube.Of(spec).JSON()))
}
