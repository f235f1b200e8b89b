package diagnose

import "github.com/snosim/snosim/internal/api/message"

func templateNameTaken(p policy) *symptom {
	said := p.templateTrouble()
	if said.Trouble != message.NameTaken {
		return nil
	}
	return p.blame(cause(conflict, p.since(), "A template of policy %s has a name that is taken: %.500s", p.Name, said.Text).
		try("Rename one of the two templates."))
}
