package cli

import (
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

// printedJob returns the pod of the Job, and the claim or nil.
func printedJob(t *testing.T, flags ...string) (pod corev1.PodSpec, claim *corev1.PersistentVolumeClaimSpec) {
	t.Helper()
	args := append([]string{"job", "load-270", "--clusters", "2", "--policies", "pool-health", "--image", "i"}, flags...)
	for _, o := range testkit.Objects(t, wantExit(t, exitMet, args...)) {
		switch o.Kind {
		case "Job":
			pod = kube.As[batchv1.JobSpec](o.Spec).Template.Spec
		case "PersistentVolumeClaim":
			claim = kube.As[corev1.PersistentVolumeClaimSpec](o.Spec)
		}
	}
	return pod, claim
}

func TestJobFitsTheClustersStorage(t *testing.T) {
	t.Parallel()
	pod, claim := printedJob(t)
	if claim.AccessModes[0] != corev1.ReadWriteOnce || claim.StorageClassName != nil || pod.Affinity.PodAffinity == nil {
		t.Errorf("the pods must share the node of a block volume: %v, %v", claim, pod.Affinity)
	}
	if *pod.SecurityContext.FSGroup != *pod.SecurityContext.RunAsGroup {
		t.Errorf("the pods cannot write to the volume: %v", pod.SecurityContext)
	}
	pod, claim = printedJob(t, "--access-mode", "ReadWriteMany", "--storage-class", "nfs")
	if claim.AccessModes[0] != corev1.ReadWriteMany || *claim.StorageClassName != "nfs" || pod.Affinity != nil {
		t.Errorf("got %v, %v", claim, pod.Affinity)
	}
	pod, claim = printedJob(t, "--access-mode", "none", "--namespace", "lab")
	if claim != nil || pod.Affinity != nil || pod.Volumes[1].EmptyDir == nil {
		t.Errorf("got %v, %v, %v", claim, pod.Affinity, pod.Volumes)
	}
	testkit.Contains(t, strings.Join(pod.Containers[0].Args, " "), "--publish lab")
}

func TestJobRefusesStorageThatCannotBe(t *testing.T) {
	t.Parallel()
	for _, flags := range []string{"--access-mode ReadOnlyMany", "--access-mode none --storage-class nfs", "--storage-class No_Name"} {
		args := strings.Fields("job load-270 --clusters 2 --policies pool-health --image i " + flags)
		testkit.Contains(t, wantExit(t, exitBadInput, args...), args[len(args)-2])
	}
}
