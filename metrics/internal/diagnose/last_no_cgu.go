package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// noCGU explains a cluster that is due ztp-done, and has no CGU under way.
func noCGU(c cluster) *symptom {
	if c.Done {
		return nil
	}
	automatic := c.Automatic()
	switch {
	case automatic != nil && automatic.CGU.State == history.Complete && c.DoneAt > 0:
		return cause(liveness, c.DoneAt, "The label ztp-done was removed, and TALM makes no new ClusterGroupUpgrade while the old one exists.").
			on(automatic.CGU.Object, "").
			try("Delete the old one too.")
	case automatic != nil && automatic.CGU.State == history.Gone:
		return cause(liveness, automatic.CGU.T, "The cluster's ClusterGroupUpgrade was deleted, and TALM has made no other.").
			on(automatic.CGU.Object, "").
			try("Check that TALM runs.")
	}
	s := cause(liveness, c.Joined(), "The cluster is due a ClusterGroupUpgrade, and has not been taken to ztp-done by one.")
	switch {
	case automatic != nil:
		return s.seen("its own is %s", automatic.CGU.State).try("Look at that CGU's enable and afterCompletion.")
	case c.run.Now-c.Joined() < talmPatience:
		return s.try(laterDeadline)
	case c.run.madeCGUSince(c.Joined()):
		return s.seen("TALM made other clusters' CGUs after this one joined").try("Check that the policies were there when the cluster joined.")
	}
	return s.seen("TALM has made no CGU since the cluster joined, at %s", c.Joined()).
		try("Check that TALM runs, and that the policies were there when the cluster joined.")
}

func (d *diagnosis) madeCGUSince(t history.Time) bool {
	return slices.ContainsFunc(d.Clusters, func(c *judge.Cluster) bool { return c.Joined() >= t && c.Automatic() != nil })
}
