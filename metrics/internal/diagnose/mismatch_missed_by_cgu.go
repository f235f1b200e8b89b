package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

// missedByCGU finds a waved policy that came too late for the cluster's own CGU.
func missedByCGU(m mismatch) *symptom {
	p := m.policy
	automatic := p.cluster.Automatic()
	through := automatic != nil && automatic.Outcome == judge.Succeeded
	if !m.unenforced() || p.root.Wave == "" || !through || p.root.TALM.MetadataKept || p.ReplicatedAt <= p.cluster.Joined() {
		return nil
	}
	if foreignKind(p.root) != "" { // no CGU would have taken it
		return nil
	}
	s := cause(falseSuccess, 0, "The cluster's ClusterGroupUpgrade was made before policy %s reached it, so it is not enforced: %s.", p.Name, m.Mismatch).
		try("Enforce it with a CGU of your own, or remove ztp-done and the cluster's CGU, so that TALM makes another.")
	joined := p.cluster.Joined()
	if p.cluster.run.DefinedAt[p.Name] < joined && p.BoundAt >= joined {
		s.seen("the cluster joined at %s, and was selected for the policy at %s", joined, p.BoundAt).
			try("Have it selected before it joins: give its Placement tolerations, and do not select by what the hub learns only afterwards (vendor, cloud, openshiftVersion, claims).")
	}
	s.shared = true
	return s
}
