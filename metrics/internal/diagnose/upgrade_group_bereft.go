package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

// groupBereft finds a cluster that is stuck in a group upgrade which another cluster has left.
func groupBereft(c cluster) *symptom {
	held := c.heldBy()
	if held == nil || held.User == nil || held.User.Group == nil || c.Until != 0 {
		return nil
	}
	return c.run.bereft(held.User.Group)
}

// bereft returns nil unless a group upgrade has not ended, and one of its clusters was removed while it ran.
func (d *diagnosis) bereft(g *judge.GroupUpgrade) *symptom {
	for _, c := range d.Clusters {
		removal := c.Episode(judge.Removal)
		if g.Ended != judge.Unset || removal.Start < g.Made || !g.Selects(c) {
			continue
		}
		s := cause(lifecycle, removal.Start, "%s gets no further, because one of its clusters left the hub while it ran.", g.Object).
			seen("%s was removed at %s", c.Name, removal.Start).
			try("TALM fails at each pass on a cluster that is gone. Delete the group upgrade, and make another for the steps that are left.")
		return d.blameCGU(s, g.Object)
	}
	return nil
}
