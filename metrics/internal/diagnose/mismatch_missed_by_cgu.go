package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

// missedByCGU finds a waved policy that came too late for the cluster's own CGU.
func missedByCGU(m mismatch) *symptom {
	p := m.policy
	automatic := p.cluster.Automatic()
	through := automatic != nil && automatic.Outcome == judge.Succeeded
	if !m.unenforced() || p.root.Wave == "" || !through || p.ReplicatedAt <= p.cluster.Joined() {
		return nil
	}
	s := cause(falseSuccess, 0, "The cluster's ClusterGroupUpgrade was made before policy %s reached it, so it is not enforced: %s.", p.Name, m.Mismatch).
		try("Enforce it with a CGU of your own. If its Placement lacks tolerations, add them, so that replicas exist before the cluster joins.")
	s.shared = true
	return s
}
