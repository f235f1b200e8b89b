package tuned

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/kube"
)

// NodeInputs lists the kinds, of tuning and of the machine, whose change may leave a node with something to do.
var NodeInputs = slices.Concat(machine.Sources, []*kube.Kind{
	api.Node, api.MachineConfig, api.MachineConfigPool, api.ClusterVersion, machine.SriovPolicy, machine.SriovNodeState,
	PerformanceProfile, Tuned, Profile, RuntimeClass,
})
