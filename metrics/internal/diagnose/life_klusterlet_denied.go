package diagnose

import (
	"net/http"

	"github.com/snosim/snosim/internal/history"
)

// klusterletDenied finds a cluster that is away because the hub does not know its klusterlet, or does not let it in.
func klusterletDenied(c cluster) *symptom {
	denial := c.refusal(func(r history.Refused) bool {
		return r.OnHub && r.Cluster != "" && r.Writer == "klusterlet" && (r.Code == http.StatusUnauthorized || r.Code == http.StatusForbidden)
	})
	if denial == nil || !c.run.CountsWatches() {
		return nil
	}
	return c.withRollout(c.run.rejection(*denial).effect(liveness, "The cluster is not Available."))
}
