package sim

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
)

// newlyInstalled returns the SNO as its install leaves it.
func (s *sno) newlyInstalled() *fakecluster.Cluster {
	fake := fakecluster.New(s.Shape.Kinds(s.fleet.kinds), s.run.clock)
	fake.Seed(s.firstObjects()...)
	s.noteCapabilities()
	return fake
}

// firstObjects returns all that the SNO starts with. Of two with one name the later counts.
func (s *sno) firstObjects() []*kube.Object {
	return slices.Concat(s.Shape.Allowed(s.run.SNOSeed), s.Shape.Objects(s.Name, s.NodeImages))
}

// noteCapabilities records those that are off, as the SNO's ClusterVersion shows them.
func (s *sno) noteCapabilities() {
	if off := s.Shape.Lacks(); len(off) > 0 {
		s.run.observer.Log(reconcile.Note{Cluster: s.Name, Topic: reconcile.TurnedOff, Object: strings.Join(off, " ")})
	}
}
