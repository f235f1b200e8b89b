package diagnose

import "github.com/snosim/snosim/internal/api/message"

func templateRefused(p policy) *symptom {
	said := p.templateTrouble()
	if said.Trouble != message.Refused {
		return nil
	}
	return p.blame(cause(rejected, p.since(), "The SNO refuses a template of policy %s: %.500s", p.Name, said.Text).
		try("Mend the template; snosim validate names unknown fields."))
}
