package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

var (
	ownVersion      = history.Ref{Kind: api.ClusterVersion.Name, Name: api.OwnVersion.Name}
	ownImageUpgrade = history.Ref{Kind: api.ImageBasedUpgrade.Name, Name: api.OwnImageUpgrade.Name}
)

// upgradeCauses explains a cluster that an upgrade holds up, or returns nil. Policies that merely wait for that
// upgrade are not blamed, and those with a fault of their own are.
func (c cluster) upgradeCauses() []*symptom {
	s := c.run.book.upgrade.first(c)
	if s == nil {
		return nil
	}
	own, _ := c.causesOfPolicies(c.heldBy(), func(p *judge.Policy) bool {
		wants := c.run.Roots[p.Name].Objects
		return slices.Contains(wants, ownVersion) || slices.Contains(wants, ownImageUpgrade)
	})
	follows := func(other *symptom) bool { return other.mendable || other.Object == s.Object }
	return append([]*symptom{s}, slices.DeleteFunc(own, follows)...)
}

// inUpgrade names the object on the SNO, and adds what became of the rollout that asked for the upgrade at a time.
func (c cluster) inUpgrade(s *symptom, object history.Ref, asked history.Time) *symptom {
	policy := ""
	if wanting := c.Wanting(object); len(wanting) == 1 {
		policy = wanting[0]
	}
	for _, e := range c.Episodes {
		if e.Kind != judge.Rollout || !e.Covers(asked) {
			continue
		}
		if slices.Contains(c.Wanting(object), e.CGU.Policy) {
			policy = e.CGU.Policy
		}
		switch name := c.run.nameOfCGU(e.CGU.Object); {
		case e.CGU.State == history.TimedOut, e.CGU.State == history.Running:
			s.stops(name, e.CGU)
		case e.End != judge.Unset && e.User != nil:
			s.effect(falseSuccess, "%s reports success for the cluster all the same.", name)
		}
	}
	c.run.from(s.on(object, "status.conditions"), policy, object).located = true
	return s
}

// inPlatformUpgrade completes a cause that the ClusterVersion shows.
func (c cluster) inPlatformUpgrade(s *symptom) *symptom {
	s.seen("the cluster is at %s", c.Platform().Version)
	return c.inUpgrade(s, ownVersion, c.PlatformAsked())
}

// upgradeTimings ends the advice for an upgrade that outlasts something.
const upgradeTimings = "The upgrade's length is an assumption: set yours under timings."
