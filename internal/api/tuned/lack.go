package tuned

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/kube"
)

// Lack is what is known of a profile that TuneD cannot find. At most one field is set.
type Lack struct {
	// Maker is the PerformanceProfile that would make it, and has not.
	Maker *kube.Object
	// Meant is the profile that its name is a slip from.
	Meant string
}

// LackOn explains the failure of TuneD on a node.
func LackOn(cluster kube.Reader, nodeName string) Lack {
	node := cluster.Get(api.Node, kube.Key{Name: nodeName})
	if node == nil {
		return Lack{}
	}
	tuneds, pool := liveTuneds(cluster), machine.PoolOf(cluster, node)
	won := choose(tuneds, node, pool)
	if won.by == nil {
		return Lack{}
	}
	outcome := won.outcome(tuneds, node, pool)
	for _, profile := range cluster.List(PerformanceProfile, "") {
		if Names(profile.Name, outcome.missing) {
			return Lack{Maker: profile}
		}
	}
	return Lack{Meant: outcome.meant}
}
