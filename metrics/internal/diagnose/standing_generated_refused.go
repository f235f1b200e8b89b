package diagnose

import (
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// generatedRefused finds a change that ends short of the node, because the SNO refuses what an operator makes of it.
func generatedRefused(sc scope) []*symptom {
	if sc.cluster == nil || sc.cluster.BeforeRemoval() != nil {
		return nil
	}
	if s := (cluster{sc.cluster, sc.run}).generatedRefusal(); s != nil {
		return []*symptom{s}
	}
	return nil
}

// generatedRefusal returns nil unless a refusal holds up the change that is on its way.
func (c cluster) generatedRefusal() *symptom {
	r := c.refusal(func(r history.Refused) bool { return !r.OnHub && holdsUp(r, c.Update) })
	if r == nil {
		return nil
	}
	s, origin := refusalSymptom(rejected, *r), r.MadeFrom
	if origin.Kind == "" {
		origin = c.Update.Object
	}
	s.after("A change of %s never reached the node", origin)
	return c.locate(s, origin).try("An operator makes %s from it. Let the rule that refuses it pass what operators make, or mend what the server names.", r.Object)
}

func holdsUp(r history.Refused, u history.Update) bool {
	if r.Writer == history.Timeline || api.EnforcesPolicies(r.Writer) {
		return false
	}
	if u.Stage == history.Rendering {
		return r.Object.Kind == api.MachineConfig.Name && strings.HasPrefix(r.Object.Name, "rendered-"+u.Object.Name+"-")
	}
	return u.Stage == history.Generating && r.Object == u.Object && r.MadeFrom.Kind != ""
}
