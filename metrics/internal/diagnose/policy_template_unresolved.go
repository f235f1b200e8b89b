package diagnose

import "github.com/snosim/snosim/internal/api/message"

func templateUnresolved(p policy) *symptom {
	said := p.templateTrouble()
	if said.Trouble != message.Unresolved {
		return nil
	}
	return p.blame(cause(reference, p.since(), "A template of policy %s cannot be resolved: %.500s", p.Name, said.Text).
		try("Create what it reads. A hub template may read only its policy's namespace and its own ManagedCluster."))
}
