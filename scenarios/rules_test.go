package scenarios

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func TestARuleThatHidesACheckIsAWarning(t *testing.T) {
	t.Parallel()
	const hides = "so a policy that checks it tests the rule"
	for kind, warned := range map[string]bool{
		"apiVersion: config.openshift.io/v1, kind: ClusterVersion":                    true,
		"apiVersion: policy.open-cluster-management.io/v1beta1, kind: OperatorPolicy": true,
		"apiVersion: apps/v1, kind: Deployment":                                       false,
	} {
		got := said(t, "operators: [{rules: [{when: {"+kind+"}, status: {ready: true}}]}]", "")
		if strings.Contains(got, hides) != warned {
			t.Errorf("%s: got %q", kind, got)
		}
	}
}

func TestAStepsFileMustHoldAnObject(t *testing.T) {
	t.Parallel()
	testkit.Contains(t, said(t, asApplied, "# nothing yet\n"), "p.yaml holds no object")
}
