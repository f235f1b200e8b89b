package diagnose

import "github.com/snosim/snosim/internal/api"

// versionMisnamed finds a policy that waits for the status of a ClusterVersion that nothing reads.
func versionMisnamed(m mismatch) *symptom {
	if m.Object.Kind != api.ClusterVersion.Name || m.Object == ownVersion || m.Object.Name == "" || !m.InStatus() {
		return nil
	}
	return cause(reference, 0, "Policy %s waits for %s, which upgrades nothing: a cluster reads only the one named version.", m.policy.Name, m.Object).
		on(m.Object, "metadata.name").
		try("Name it version.")
}
