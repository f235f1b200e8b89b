package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
)

// templateTooEarly finds a template on the SNO that reads an object before the policy that creates it has had its turn.
func templateTooEarly(p policy) *symptom {
	said := p.templateTrouble()
	if said.Trouble != message.Unresolved || said.Reads.Kind == "" || said.Text == p.Probe.HubError {
		return nil
	}
	object := history.Ref{Kind: said.Reads.Kind, Namespace: said.Reads.Namespace, Name: said.Reads.Name}
	for _, provider := range p.cluster.InTurn() {
		var s *symptom
		switch {
		case !slices.Contains(p.cluster.run.Roots[provider.Name].Objects, object):
			continue
		case provider == p.Policy:
			s = cause(ordering, p.since(), "A template of policy %s reads %s, which only that policy creates, and it must resolve before it can create anything.", p.Name, object).
				try("Move the object into a ConfigurationPolicy of its own.")
		case p.comesBefore(provider):
			s = cause(ordering, p.since(), "A template of policy %s reads %s, which only the later policy %s creates.", p.Name, object, provider.Name).
				try("Give %s an earlier wave.", provider.Name)
		default:
			continue
		}
		return p.blame(s.on(object, "").seen("%s", said.Text))
	}
	return nil
}
