package diagnose

import (
	"cmp"

	"github.com/snosim/snosim/metrics/internal/judge"
)

func claimUnassigned(c cluster) *symptom {
	if c.Installed() != judge.Unset {
		return nil
	}
	return cause(liveness, c.Claim.T, "The ClusterClaim was never given a cluster (%s).", cmp.Or(c.Claim.Reason, "it has no status")).
		on(c.Claim.Object, "spec.namespace").
		try("Check the pool's size, maxSize and running clusters.")
}
