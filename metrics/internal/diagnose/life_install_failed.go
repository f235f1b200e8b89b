package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

func installFailed(c cluster) *symptom {
	if c.Episode(judge.Install).Outcome != judge.Failed {
		return nil
	}
	install := c.Installer
	return cause(lifecycle, install.T, "The install failed: %s.", install.Reason).
		on(install.Object, "status.conditions").
		seen("%s", install.Message).
		try("Delete the cluster and install it again.")
}
