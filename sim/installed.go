package sim

import (
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube/fakecluster"
)

// newlyInstalled returns the SNO as its install leaves it.
func (s *sno) newlyInstalled() *fakecluster.Cluster {
	fake := fakecluster.New(s.fleet.kinds, s.run.clock)
	fake.Seed(s.run.SNOSeed...)
	fake.Seed(stock.Objects(s.Name, s.NodeImages)...)
	return fake
}
