package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

func neverJoined(c cluster) *symptom {
	if c.Joined() != judge.Unset {
		return nil
	}
	return c.unavailable(cause(liveness, c.Installed(), "The cluster was installed, and never joined the hub.").
		seen("installed at %s", c.Installed()).
		try("Check its power, its route to the hub, and its import."))
}
