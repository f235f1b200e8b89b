package diagnose

import (
	"strings"

	"github.com/snosim/snosim/internal/api/message"
)

func templateUnresolved(p policy) *symptom {
	said := p.templateTrouble()
	if said.Trouble != message.Unresolved {
		return nil
	}
	s := cause(reference, p.since(), "A template of policy %s cannot be resolved: %.500s", p.Name, said.Text)
	switch {
	case said.Stopped:
		s.Class = saturation
		s.try("Have it do less. A real controller has no such limit, and would spend that work at each evaluation.")
	case p.cluster.IsHub() && said.Text != p.Probe.HubError:
		s.try("If it reads what a controller makes on a real hub, give that under the group's objects. Otherwise mend what the message names.")
	case said.Reads.Kind == "":
		s.try("Mend what the message names.")
	case said.Text == p.Probe.HubError:
		s.try("Create what it reads. A hub template may read only its policy's namespace and its own ManagedCluster.")
	default:
		s.try("Create what it reads on the SNO, with an earlier policy.")
	}
	if off := p.cluster.turnedOff(); off != nil && said.Text != p.Probe.HubError {
		s.seen("its site turned off these capabilities, with their kinds and objects: %s", strings.Join(off, ", "))
	}
	return p.blame(s)
}
