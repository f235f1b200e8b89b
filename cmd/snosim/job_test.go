package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/parcel"
	"github.com/snosim/snosim/internal/testkit"
)

// printedJob is what a cluster would make of the output of `snosim job`.
type printedJob struct {
	rules []rbacv1.PolicyRule
	input string
	args  []string
}

func printJob(t *testing.T, args ...string) (j printedJob) {
	t.Helper()
	for _, o := range testkit.Objects(t, start(t, append([]string{"job", "--image", "snosim"}, args...)...).ends(0)) {
		switch o.Kind {
		case "ClusterRole":
			j.rules = kube.As[rbacv1.ClusterRole](o.Rest).Rules
		case "ConfigMap":
			data := o.Field("data")
			j.input = testkit.Folder(t, "scenario.yaml", kube.Text(data, "scenario.yaml"), "policies.yaml", kube.Text(data, "policies.yaml"))
		case "Job":
			j.args = kube.As[batchv1.JobSpec](o.Spec).Template.Spec.Containers[0].Args
		}
	}
	return j
}

// pod starts a shard with the Job's own arguments, and a folder for its results that no other pod sees.
func (j printedJob) pod(t *testing.T, shard, kubeconfig string, flags ...string) *process {
	t.Helper()
	mounts := strings.NewReplacer("$(SHARD)", shard, "/input/kubeconfig", kubeconfig, "/input", j.input, "/results", t.TempDir())
	var args []string
	for _, arg := range j.args {
		args = append(args, mounts.Replace(arg))
	}
	return start(t, append(args, flags...)...)
}

// slightFault hits every cluster, does no harm, and has its lane in the report.
const slightFault = "faults=[{type: clock-skew, delay: 1s}]"

// testJob runs a Job's pods with no more than its role allows, and merges what they leave on the hub.
func testJob(t *testing.T, scenario, kubeconfig string) {
	const account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: reader, namespace: default}}"
	j := printJob(t, scenario, "--clusters", "2", "--set", "footprint=full", "--set", slightFault, "--run-id", "job", "--policies", filepath.Join(filepath.Dir(scenario), "p.yaml"),
		"--policies", testkit.Folder(t, "account.yaml", account))
	limited := behindGate(t, kubeconfig, j.rules, func(r *request.RequestInfo) {
		if r.Verb != "list" || !strings.Contains(r.LabelSelector, api.RunLabel) { // cleaning up tries every kind
			t.Errorf("the role lacks %s %s", r.Verb, r.Path)
		}
	})
	merged := t.TempDir()
	merge := []string{"merge", "--kubeconfig", kubeconfig, "--run-id", "job", "--out", merged}
	testkit.Contains(t, start(t, merge...).ends(2), "no shard of the run job has left results")

	var pods [2]*process
	testkit.Paced(t, quickSpeed, func(speed string) string {
		pods = [...]*process{j.pod(t, "0", limited, "--speed", speed), j.pod(t, "1", limited, "--speed", speed)}
		return pods[0].finish() + pods[1].finish()
	})
	pods[0].ends(0)
	pods[1].ends(0)
	testkit.Contains(t, start(t, merge...).ends(0), "2 of 2 converged")
	testkit.Contains(t, testkit.Read(t, merged, "report.html"), "to the end, on 2 clusters")
	testkit.Check(t, clientFor(t, kubeconfig).Delete().AbsPath(pathOf(api.ConfigMap, "default")).Param("labelSelector", parcel.Label+"=job").Do(t.Context()).Error())

	lesser := slices.DeleteFunc(slices.Clone(j.rules), func(r rbacv1.PolicyRule) bool { return slices.Contains(r.Resources, "policies/status") })
	limited = behindGate(t, kubeconfig, lesser, func(r *request.RequestInfo) { t.Errorf("the check let %s %s be tried", r.Verb, r.Path) })
	testkit.Contains(t, j.pod(t, "0", limited).ends(2), "may not", "update policies.policy.open-cluster-management.io --subresource=status")
}
