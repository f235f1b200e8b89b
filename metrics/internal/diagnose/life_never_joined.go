package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

func neverJoined(c cluster) *symptom {
	if c.Joined() != judge.Unset {
		return nil
	}
	try := "Check its power, its route to the hub, and its import."
	if c.Available.Status == "" && c.run.Now-c.Arrived > failingFor+judge.Minute {
		try = "Check that registration runs and has accepted the cluster: the hub has not even marked it Unknown."
	}
	return c.unavailable(cause(liveness, c.Installed(), "The cluster was installed, and never joined the hub.").
		seen("installed at %s", c.Installed()).
		try("%s", try))
}
