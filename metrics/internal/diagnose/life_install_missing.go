package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

func installMissing(c cluster) *symptom {
	if c.Episode(judge.Install).Start != judge.Unset {
		return nil
	}
	s := cause(liveness, c.Arrived, "No install object was ever made for the cluster.")
	if c.Instance.Condition != "" {
		return s.seen("the SiteConfig operator set %s to %s at %s", c.Instance.Condition, c.Instance.Status, c.Instance.T).
			try("Check that the ClusterInstance's templates render one, and that suppressedManifests does not leave it out.")
	}
	return s.try("Check that the ClusterInstance is not paused, that the SiteConfig operator runs, and that its templates render one.")
}
