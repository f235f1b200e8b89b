package diagnose

import "github.com/snosim/snosim/internal/api/message"

func templateUnsupported(p policy) *symptom {
	said := p.templateTrouble()
	if said.Trouble != message.Unsupported {
		return nil
	}
	return p.blame(cause(reference, p.since(), "The SNO cannot run a template of policy %s: %.500s", p.Name, said.Text).
		try("Wrap plain objects in a ConfigurationPolicy."))
}
