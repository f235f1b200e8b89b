package diagnose

import (
	"cmp"

	"github.com/snosim/snosim/internal/history"
)

// lacking explains something that the policy needs and the cluster lacks, by who provides it and when.
func (p policy) lacking(what string, provides func(*history.Definition) bool) *symptom {
	for _, provider := range p.cluster.InTurn() {
		definition := p.cluster.run.Roots[provider.Name]
		switch {
		case !provides(definition):
		case provider == p.Policy:
			return cause(ordering, 0, "Policy %s needs %s, which it provides itself and has not got installed.", p.Name, what)
		case p.root.Enforced && provider.Compliant():
			return cause(ordering, 0, "Policy %s ran before %s provided %s, and has not got through since.", p.Name, provider.Name, what).
				try("Make it depend on %s, or give it an evaluationInterval.noncompliant other than never.", provider.Name)
		case p.root.Enforced: // it holds no CGU up, and goes on trying
			return blameless()
		case p.rollout.AwaitsTurn(provider.Name) || p.comesBefore(provider):
			return cause(ordering, 0, "Policy %s (wave %s) needs %s, which only the later policy %s (wave %s) provides.",
				p.Name, cmp.Or(p.root.Wave, "none"), what, provider.Name, cmp.Or(definition.Wave, "none")).
				try("TALM takes policies by wave, then by name, and never passes one that is not met: give %s an earlier wave.", provider.Name)
		case !provider.Compliant():
			return blameless()
		default:
			return cause(ordering, 0, "Policy %s needs %s, which is not there although its provider %s is Compliant.", p.Name, what, provider.Name).
				try("A Subscription counts as met once it exists: have %s check its status too, so that TALM approves its InstallPlan.", provider.Name)
		}
	}
	return cause(reference, 0, "Policy %s needs %s, which no policy on the cluster provides.", p.Name, what).
		try("Check its spelling and version, or bind a policy that provides it.")
}
