package diagnose

import "github.com/snosim/snosim/internal/history"

// versionUnfinished finds a platform upgrade that is still under way, or that nothing has answered.
func versionUnfinished(c cluster) *symptom {
	p := c.Platform()
	var s *symptom
	switch {
	case p.State == history.Running && c.Update.Stage == history.Paused:
		return c.pausedSymptom().effect(liveness, "The upgrade to %s waits for machine-config.", p.Target)
	case p.State == history.Running, p.State == history.Waiting && c.run.Now-p.T < unremarkable:
		s = cause(liveness, p.T, "The run ended while the cluster was upgrading to %s.", p.Target).
			seen("that began at %s", p.T).try(laterDeadline)
	case p.State == history.Waiting:
		s = cause(liveness, p.T, "Nothing has answered the request for the upgrade to %s.", p.Target).
			seen("it was made at %s", p.T).try("Check that cluster-version runs.")
	default:
		return nil
	}
	return c.inPlatformUpgrade(s)
}
