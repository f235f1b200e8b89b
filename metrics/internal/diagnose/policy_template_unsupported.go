package diagnose

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
)

func templateUnsupported(p policy) *symptom {
	said := p.templateTrouble()
	if said.Trouble != message.Unsupported {
		return nil
	}
	s := cause(reference, p.since(), "The SNO cannot run a template of policy %s: %.500s", p.Name, said.Text).
		try("Wrap plain objects in a ConfigurationPolicy.")
	if api.TemplateKindOf(said.Unserved) != nil {
		s.try("Check its apiVersion, and that the scenario's release has the kind.")
	}
	return p.blame(s)
}
