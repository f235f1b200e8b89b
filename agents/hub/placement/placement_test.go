package placement

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/transcript"
	"github.com/snosim/snosim/internal/testkit"
)

func TestTranscripts(t *testing.T) { transcript.OnHub(t, "testdata", Agent) }

// hundredToADecision follows a fleet of 100 clusters, which is too long to write out.
const hundredToADecision = `
apply
  {apiVersion: cluster.open-cluster-management.io/v1beta2, kind: ManagedClusterSetBinding, metadata: {name: global, namespace: ztp}, spec: {clusterSet: global}}
  ---
  {apiVersion: cluster.open-cluster-management.io/v1beta1, kind: Placement, metadata: {name: edge, namespace: ztp}}
wait 1m
> +0s create ManagedClusterSet global
> +0s create ManagedClusterSet default
> +1s create PlacementDecision ztp/edge-decision-1
> +1s update-status PlacementDecision ztp/edge-decision-1
    status.decisions.0.clusterName: sno001
    status.decisions.99.clusterName: sno100
> +1s update-status Placement ztp/edge

apply
  {apiVersion: cluster.open-cluster-management.io/v1, kind: ManagedCluster, metadata: {name: sno101}}
wait 1m
> +1s create PlacementDecision ztp/edge-decision-2
    metadata.labels: {cluster.open-cluster-management.io/placement: edge}
> +1s update-status PlacementDecision ztp/edge-decision-2
    status.decisions: [{clusterName: sno101}]
> +1s update-status Placement ztp/edge
    status.numberOfSelectedClusters: 101

fail delete PlacementDecision 500
delete ManagedCluster sno001
wait 1m
> +1s update-status PlacementDecision ztp/edge-decision-1
    status.decisions.0.clusterName: sno002
    status.decisions.99.clusterName: sno101
> +1s delete PlacementDecision ztp/edge-decision-2 refused 500
> +2s delete PlacementDecision ztp/edge-decision-2
> +2s update-status Placement ztp/edge
    status.numberOfSelectedClusters: 100
`

func TestADecisionHoldsAHundredClusters(t *testing.T) {
	var script strings.Builder
	for i := 1; i <= 100; i++ {
		fmt.Fprintf(&script, "apply\n  {apiVersion: cluster.open-cluster-management.io/v1, kind: ManagedCluster, metadata: {name: sno%03d}}\n", i)
	}
	script.WriteString(hundredToADecision)
	transcript.OnHub(t, testkit.Folder(t, "script.txt", script.String()), Agent)
}
