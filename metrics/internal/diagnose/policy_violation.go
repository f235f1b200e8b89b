package diagnose

import (
	"cmp"
	"strings"

	"github.com/snosim/snosim/internal/history"
)

// violation quotes a policy in whose objects the closing look found no difference.
func violation(p policy) *symptom {
	said := cmp.Or(strings.Join(p.Probe.Messages, " "), "the history ends before saying why")
	if violations := p.violations(); len(violations) > 0 {
		said = violations[0]
	}
	return p.blame(cause(unmet, p.Changed[history.AtTemplate], "Policy %s is %s: %.400s", p.Name, p.States[history.AtReplica], said).
		try("Mend what the message names. If that is right by now, the policy has not been evaluated again: check its evaluationInterval."))
}
