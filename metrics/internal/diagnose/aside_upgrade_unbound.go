package diagnose

import (
	"strings"

	"github.com/snosim/snosim/internal/history"
)

// upgradeUnbound warns of a cluster that a CGU selects and succeeds for, although none of its policies is there.
func upgradeUnbound(sc scope) (found []*symptom) {
	if sc.cluster == nil || !sc.run.RecordsUpgrades() {
		return nil
	}
	for _, u := range sc.run.UserCGUs {
		if u.State != history.Complete || !u.Selects(sc.cluster) || !sc.cluster.LacksPoliciesOf(u) {
			continue
		}
		s := cause(falseSuccess, u.Ended, "%s reports success for the cluster, and did nothing there: none of its policies is bound to it.", u.Object).
			seen("it lists %s", strings.Join(u.Managed, ", ")).
			try("Bind the policies to the cluster, or leave it out of the CGU.")
		found = append(found, sc.run.blameCGU(s, u.Object).warning())
	}
	return found
}
