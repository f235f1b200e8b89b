package diagnose

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// upgradeIdle finds an image-based upgrade of which nothing was rehearsed.
func upgradeIdle(sc scope) (found []*symptom) {
	run := sc.run
	if sc.cluster != nil || run.CutShort() {
		return nil
	}
	for _, g := range run.GroupUpgrades {
		if s := run.idleGroup(g); s != nil {
			found = append(found, run.blameCGU(s, g.Object))
		}
	}
	if s := run.idleStages(); s != nil {
		found = append(found, s)
	}
	return found
}

func (d *diagnosis) idleGroup(g *judge.GroupUpgrade) *symptom {
	reached := func(c *judge.Cluster) bool { return g.Selects(c) && c.FateInGroup(g) != result.NotReached }
	switch bereft := d.bereft(g); {
	case g.Deleted && g.State != history.Complete:
		return cause(lifecycle, g.Ended, "%s was deleted before its end, which leaves each cluster at the stage that it had come to.", g.Object).
			try("Take those on, or abort them, with another group upgrade.").warning()
	case bereft != nil:
		return bereft
	case g.State == history.Created:
		return cause(liveness, g.Made, "%s has had no status from TALM since it was made, so it upgrades nothing.", g.Object).
			try("Check that TALM runs, that its release has this kind, and that the ConfigMaps and the pull secret that it names are on the hub.")
	case len(g.Selected) == 0:
		return cause(reference, g.Made, "%s selects no cluster, so it upgrades nothing.", g.Object).
			try("Mend its clusterLabelSelectors, or make it later: a step takes the clusters that the hub has when the step begins.")
	case g.State == history.Complete && !slices.ContainsFunc(d.Clusters, reached) && !slices.ContainsFunc(d.Clusters, d.wasPassedOverBy(g)):
		return cause(falseSuccess, g.Ended, "%s reports Completed, and had nothing to do on any of its clusters.", g.Object).
			try("A step takes only the clusters that bear the label of the action before it, such as lcm.openshift.io/ibgu-upgrade-completed.").warning()
	case g.State == history.Running && !slices.ContainsFunc(g.CGUs, func(u *judge.UserCGU) bool { return u.Ended == judge.Unset }):
		return cause(liveness, g.T, "%s had not come to its next step when the run ended.", g.Object).try("Check that TALM runs, or give the scenario a later deadline.")
	}
	return nil
}

// wasPassedOverBy tells the clusters that have a finding of their own for that.
func (d *diagnosis) wasPassedOverBy(g *judge.GroupUpgrade) func(*judge.Cluster) bool {
	return func(c *judge.Cluster) bool {
		step, _ := g.Missed(c)
		return step != nil && g.Selects(c) && cluster{c, d}.needs(step, g.Seed)
	}
}

// idleStages warns of stage policies if no cluster ever left Idle. They hold no cluster up, so nothing else would tell.
func (d *diagnosis) idleStages() *symptom {
	var waiting []string
	for _, name := range kube.Keys(d.Roots) {
		if root := d.Roots[name]; root.Stage != "" && root.Stage != string(api.StageIdle) && !root.Enforced {
			waiting = append(waiting, name)
		}
	}
	began := func(c *judge.Cluster) bool {
		return slices.ContainsFunc(c.Stages, func(s *history.ImageUpgrade) bool { return s.Stage != string(api.StageIdle) })
	}
	if waiting == nil || slices.ContainsFunc(d.Clusters, began) {
		return nil
	}
	s := cause(unmet, 0, "No image-based upgrade was rehearsed: the stage policies wait for their CGUs (%s).", strings.Join(waiting, ", ")).
		try("To rehearse it, apply a ClusterGroupUpgrade for each stage in the timeline.")
	s.comesLast = true
	return d.from(s.warning(), waiting[0], ownImageUpgrade)
}
