package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

func claimStatusStale(c cluster) *symptom {
	if c.Joined() != judge.Unset {
		return nil
	}
	return cause(staleStatus, c.Claim.T, "The ClusterClaim has a cluster, but its status does not say so.").
		on(c.Claim.Object, "status.conditions")
}
