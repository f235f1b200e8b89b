package diagnose

import "github.com/snosim/snosim/internal/api"

func clockUnsynced(c cluster) *symptom {
	if c.Clock.Status != api.False {
		return nil
	}
	return c.unavailable(cause(liveness, c.Clock.T, "The cluster's clock is off, so its lease looks expired and its agent stops reporting.").
		try("Mend the cluster's time source."))
}
