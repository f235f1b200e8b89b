package diagnose

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// cguRefused finds a CGU whose passes fail on a write that the hub refuses for good.
func cguRefused(r rollout) *symptom {
	if !r.merelyUnmet() {
		return nil
	}
	return r.run.refusedTALM(r.CGU.Object)
}

func (d *diagnosis) refusedTALM(cgu history.Ref) *symptom {
	user := d.UserCGU(cgu)
	for _, refusal := range d.talmRefusals() {
		// TALM names what it makes after the CGU, cut to fit. Its actions write ManagedClusters.
		const leastKept = 30
		ownObject := strings.HasPrefix(refusal.Object.Name+"-", (cgu.Name + "-")[:min(len(cgu.Name)+1, leastKept)])
		byAction := user != nil && refusal.Object.Kind == api.ManagedCluster.Name && refusal.T >= user.Made
		if !ownObject && !byAction {
			continue
		}
		s := cause(rejected, refusal.T, "%s gets no further, because %s", d.nameOfCGU(cgu), DescribeRefusal(refusal)).
			seen("refusals: %d, from %s to %s", max(1, refusal.Count), refusal.T, max(refusal.T, refusal.Last)).
			try("Mend what the server names. It comes from the CGU's name, its policies' names, or its actions.")
		s.varies = DescribeRefusal(refusal)
		return d.blameCGU(s, cgu)
	}
	return nil
}

// talmRefusals returns the hub's final refusals of TALM's writes, whichever cluster they were about.
func (d *diagnosis) talmRefusals() []history.Refused {
	if d.refusalsOfTALM == nil {
		all := d.Hub.Outstanding()
		for _, c := range d.Clusters {
			all = append(all, c.Outstanding()...)
		}
		others := func(r history.Refused) bool { return r.Writer != api.TALM || !r.OnHub || !Final(r) }
		d.refusalsOfTALM = new(slices.DeleteFunc(all, others))
	}
	return *d.refusalsOfTALM
}
