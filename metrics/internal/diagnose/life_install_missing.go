package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

func installMissing(c cluster) *symptom {
	if c.Episode(judge.Install).Start != judge.Unset {
		return nil
	}
	return cause(liveness, c.Arrived, "No install object was ever made for the cluster.").
		try("Check that the SiteConfig operator runs, and that its templates render one.")
}
