package diagnose

import (
	"strings"

	"github.com/snosim/snosim/internal/history"
)

// stageFailed finds an image-based upgrade that failed, even if it has been aborted since.
func stageFailed(c cluster) *symptom {
	failed := c.FailedStage()
	if failed == nil {
		return nil
	}
	return c.failureOfStage(failed)
}

func (c cluster) failureOfStage(failed *history.ImageUpgrade) *symptom {
	why := strings.TrimRight(failed.Message, ". \n")
	s := cause(lifecycle, failed.T, "The image-based upgrade to %s failed at its stage %s: %s.", failed.Seed, failed.Stage, why).
		try("Mend what the lifecycle agent names, abort to Idle, and begin again.")
	if strings.Contains(why, "must be higher than current") {
		s.try("Leave the clusters that have the seed's version, or a later one, out of the upgrade. Put each stage in a CGU of its own, or Prep is enforced again after Idle.")
	}
	if failed.RolledBack {
		s.Message = "The cluster rolled back from " + failed.Seed + " after the pivot: " + why + "."
	}
	s.seen("it failed at %s, and the cluster is at %s", failed.T, c.Platform().Version)
	return c.inUpgrade(s, ownImageUpgrade, c.StageAsked(failed))
}
