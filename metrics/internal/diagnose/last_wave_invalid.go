package diagnose

import (
	"slices"
	"strconv"

	"github.com/snosim/snosim/internal/history"
)

func waveInvalid(c cluster) *symptom {
	if c.Done {
		return nil
	}
	for _, p := range slices.Backward(c.InTurn()) {
		wave := c.run.Roots[p.Name].Wave
		if _, err := strconv.Atoi(wave); err != nil && wave != "" {
			s := cause(reference, p.BoundAt, "TALM makes no ClusterGroupUpgrade, because the wave %q of %s is not an integer.", wave, p.Name)
			return c.run.from(s, p.Name, history.Ref{})
		}
	}
	return nil
}
