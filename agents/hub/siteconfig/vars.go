package siteconfig

import (
	"encoding/json"
	"strings"

	"github.com/snosim/snosim/internal/api/clusterinstance"
	"github.com/snosim/snosim/internal/kube"
)

// clusterData is what a template sees. Its Go names are the operator's own.
type clusterData struct {
	Spec        clusterinstance.Spec
	SpecialVars specialVars
}

type specialVars struct {
	// CurrentNode is empty in a cluster's templates.
	CurrentNode                                     clusterinstance.Node
	InstallConfigOverrides, ReleaseImage            string
	ControlPlaneAgents, WorkerAgents, ArbiterAgents int
}

func dataOf(spec *clusterinstance.Spec, imageSet *kube.Object) clusterData {
	vars := specialVars{
		InstallConfigOverrides: installConfigOverrides(spec),
		ReleaseImage:           kube.Text(imageSet.Spec.Tree(), "releaseImage"),
		ControlPlaneAgents:     clusterinstance.Count(spec, clusterinstance.Master),
		ArbiterAgents:          clusterinstance.Count(spec, clusterinstance.Arbiter),
	}
	if spec.ClusterType != clusterinstance.SNO { // an SNO's workers join after the install
		vars.WorkerAgents = clusterinstance.Count(spec, clusterinstance.Worker)
	}
	return clusterData{*spec, vars}
}

// installConfigOverrides adds the network type and the partitioning mode to the user's overrides.
// Where the operator cannot merge them, it passes on nothing at all, and says nothing.
func installConfigOverrides(spec *clusterinstance.Spec) string {
	given := spec.InstallConfigOverrides
	var overrides map[string]any
	if given != "" && json.Unmarshal([]byte(given), &overrides) != nil {
		return ""
	}
	if spec.CPUPartitioning == clusterinstance.AllNodes {
		overrides = kube.With[any](overrides, "cpuPartitioningMode", string(clusterinstance.AllNodes))
		given = compact(overrides)
	}
	networking := map[string]any{"networkType": spec.NetworkType}
	own, hasOwn := overrides["networking"]
	switch {
	case given == "":
		return compact(map[string]any{"networking": networking})
	case hasOwn && kube.Map(own) != nil:
		return compact(kube.With[any](overrides, "networking", kube.Union(kube.Map(own), networking)))
	case hasOwn || len(overrides) == 0 || given[0] != '{':
		return ""
	}
	// The operator joins the two as text, so the user's order and spacing survive.
	return `{"networking":` + compact(networking) + "," + strings.TrimPrefix(given, "{")
}

func compact(tree map[string]any) string {
	text, _ := json.Marshal(tree) // it was decoded from JSON
	return string(text)
}
