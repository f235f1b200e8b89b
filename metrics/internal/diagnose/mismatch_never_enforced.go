package diagnose

import "github.com/snosim/snosim/internal/api"

func neverEnforced(m mismatch) *symptom {
	if !m.unenforced() {
		return nil
	}
	p := m.policy
	s := cause(unmet, 0, "Policy %s only informs and nothing enforces it, so nothing will ever mend this: %s.", p.Name, m.Mismatch)
	if edited := m.editedSinceMet(); edited != "" {
		s = cause(unmet, 0, "Policy %s is not met since %s, and nothing enforces it: %s.", p.Name, edited, m.Mismatch)
	}
	if kind := foreignKind(p.root); kind != "" {
		s.mendable = true
		return s.try("%s", enforceItself(kind))
	}
	if why, try := p.whyNotAutomatic(); why != "" {
		s = cause(unmet, 0, "TALM does not enforce policy %s, because %s: %s.", p.Name, why, m.Mismatch).try("%s", try)
		s.shared, s.mendable = true, true
		return s
	}
	s.mendable = true
	for _, u := range p.cluster.userCGUs() {
		if u.Manages(p.Name) && p.cluster.rolloutBy(u.Object) == nil {
			return s.seen("%s lists the policy, and does not take the cluster", u.Object).try("Add the cluster to a ClusterGroupUpgrade that lists the policy.")
		}
	}
	if p.root.Wave == "" {
		return s.try("Give it the annotation %s, enforce it, or drop the check.", api.WaveAnnotation)
	}
	return s.try("Enforce it, or list it in a ClusterGroupUpgrade.")
}

// whyNotAutomatic returns why no automatic CGU took a policy that has a wave, or "".
func (p policy) whyNotAutomatic() (why, try string) {
	switch c := p.cluster; {
	case p.root.Wave == "" || c.run.Header.NoTALM:
	case p.root.TALM.MetadataKept:
		return "copyPolicyMetadata: false keeps its wave from the replicas", "Drop copyPolicyMetadata, or list the policy in a CGU of your own."
	case c.Done && c.DoneAt <= c.Joined() && c.Automatic() == nil:
		return "the cluster was labelled ztp-done before it had a ClusterGroupUpgrade", "Take the label away, or list the policy in a CGU of your own."
	}
	return "", ""
}
