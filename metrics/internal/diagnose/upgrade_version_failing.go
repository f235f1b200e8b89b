package diagnose

import "github.com/snosim/snosim/internal/history"

// versionFailing finds a platform upgrade that one of OpenShift's operators holds up.
func versionFailing(c cluster) *symptom {
	p := c.Platform()
	if p.State != history.Failed {
		return nil
	}
	return c.inPlatformUpgrade(cause(lifecycle, p.T, "The upgrade to %s does not complete: %s.", p.Target, p.Message).
		seen("the ClusterVersion has been Failing since %s", p.T).
		try("Mend that operator. The cluster-version operator never times out, and never rolls back."))
}
