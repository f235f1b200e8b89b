package sim

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/admission"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
)

// newlyInstalled returns the SNO as its install leaves it.
func (s *sno) newlyInstalled() *fakecluster.Cluster {
	fake := fakecluster.New(s.Shape.Kinds(s.fleet.kinds), s.run.clock)
	fake.Seed(s.firstObjects()...)
	fake.Admission, fake.Precedents = s.gate(fake), s.fleet.precedents
	s.noteCapabilities()
	return fake
}

// gate returns what the SNO's operators ask of the writes to a cluster.
func (s *sno) gate(cluster kube.Reader) *admission.Gate {
	return &admission.Gate{Rules: s.run.Rules.Admission, Cluster: cluster, FromSecret: s.run.observer.Secrets.On(s.Name).LandedIn, Doubt: s.doubt}
}

func (s *sno) doubt(o *kube.Object, sentence string) {
	object := history.RefOf(o)
	s.run.observer.Log(reconcile.Note{Cluster: s.Name, Topic: message.Doubted, Object: sentence, Field: object.String()})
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
