package diagnose

import (
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// upgradeOutlastsCGU finds a CGU that gave a cluster up during a platform upgrade, which then ended well.
func upgradeOutlastsCGU(c cluster) *symptom {
	held := c.heldBy()
	if held == nil || held.CGU.State != history.TimedOut {
		return nil
	}
	upgrade := c.PlatformSpan(judge.Span{Start: held.Start, End: held.Left})
	if upgrade.End < held.Left {
		return nil
	}
	s := cause(liveness, held.Left, "%s timed out while the cluster was upgrading to %s, which it reached afterwards.", c.run.nameOfCGU(held.CGU.Object), c.Platform().Version).
		seen("its turn lasted %s, and the upgrade took %s", held.Left-held.Start, upgrade.End-upgrade.Start).
		try("TALM shares the timeout among the batches: give it a longer one, or a higher maxConcurrency. " + upgradeTimings)
	return c.run.blameCGU(s, held.CGU.Object)
}
