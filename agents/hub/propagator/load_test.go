package propagator

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/transcript"
	"github.com/snosim/snosim/internal/testkit"
)

// These scripts need fleets that are too long to write out. The numbers of workers are upstream's;
// the costs, 20 ms for a pass and 1 ms for each entry of a root's status, are the model's assumption.

// playOnFleet runs a script in which ztp/base is bound to the clusters from sno0001 on, and the propagator has not yet run.
func playOnFleet(t *testing.T, release string, size int, script string) {
	t.Helper()
	var namespaces, decisions strings.Builder
	for i := 1; i <= size; i++ {
		fmt.Fprintf(&namespaces, "apply\n  {apiVersion: v1, kind: Namespace, metadata: {name: sno%04d}}\n", i)
		fmt.Fprintf(&decisions, "    - {clusterName: sno%04d}\n", i)
	}
	whole := strings.Join([]string{
		"release " + release,
		"ignore Event",
		testkit.Read(t, "testdata/setup/root.txt"),
		testkit.Read(t, "testdata/setup/rule.txt"),
		testkit.Read(t, "testdata/setup/binding.txt"),
		namespaces.String(),
		"patch PlacementRule ztp/fleet\n  status:\n    decisions:\n" + decisions.String(),
		script,
	}, "\n")
	transcript.OnHub(t, testkit.Folder(t, "script.txt", whole), Agent)
}

func TestTenWorkersMake500ReplicasASecond(t *testing.T) {
	t.Parallel()
	playOnFleet(t, "acm-2.16", 501, `
skip 1s
has Policy sno0500/ztp.base
wait 1m
> +1s create Policy sno0501/ztp.base
`)
}

func TestFiveWorkersWrite250RootStatusesASecond(t *testing.T) {
	t.Parallel()
	var roots, subjects strings.Builder
	for i := 1; i <= 251; i++ {
		fmt.Fprintf(&roots, "apply\n  {apiVersion: policy.open-cluster-management.io/v1, kind: Policy, metadata: {name: p%03d, namespace: ztp}}\n", i)
		fmt.Fprintf(&subjects, "  - {kind: Policy, name: p%03d}\n", i)
	}
	script := roots.String() + `
apply
  apiVersion: policy.open-cluster-management.io/v1
  kind: PlacementBinding
  metadata: {name: main, namespace: ztp}
  placementRef: {kind: PlacementRule, name: none}
  subjects:
` + subjects.String() + `
skip 1s
wait 1m
> +1s update-status Policy ztp/p251
`
	transcript.OnHub(t, testkit.Folder(t, "script.txt", script), Agent)
}

// A write of 1,100 entries takes over a second, so changes in the next second wait and share one.
func TestALargeRootStatusIsWrittenLessOften(t *testing.T) {
	t.Parallel()
	playOnFleet(t, "acm-2.16", 1100, `
skip 1m
patch Policy sno0001/ztp.base
  status: {compliant: Compliant}
wait 1s
> +1s update-status Policy ztp/base

patch Policy sno0002/ztp.base
  status: {compliant: Compliant}
wait 1s
patch Policy sno0003/ztp.base
  status: {compliant: Compliant}
wait 1m
> +1s update-status Policy ztp/base
    status.status.sno0002.compliant: Compliant
    status.status.sno0003.compliant: Compliant
`)
}

// Five at a time, 510 clusters take just over two seconds, and the one worker has no time for another root.
func TestALargeRootHoldsUpTheNextIn27(t *testing.T) {
	t.Parallel()
	playOnFleet(t, "acm-2.7", 510, `
apply
  {apiVersion: policy.open-cluster-management.io/v1, kind: Policy, metadata: {name: small, namespace: ztp}}
skip 1m

patch Policy ztp/base
  metadata: {annotations: {policy.open-cluster-management.io/trigger-update: "1"}}
apply
  apiVersion: policy.open-cluster-management.io/v1
  kind: PlacementBinding
  metadata: {name: small, namespace: ztp}
  placementRef: {apiGroup: apps.open-cluster-management.io, kind: PlacementRule, name: none}
  subjects: [{apiGroup: policy.open-cluster-management.io, kind: Policy, name: small}]
wait 1m
> +3s update-status Policy ztp/small
`)
}
