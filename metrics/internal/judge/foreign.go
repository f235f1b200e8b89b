package judge

import (
	"slices"
	"strconv"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// CountsWatches reports whether a refused watch or list is a finding wherever it is, and may explain any hop of its writer.
func (run *Run) CountsWatches() bool { return run.Header.Edition >= 4 }

// ReportOn returns the record of another process that reports on a kind, or on the template of a name; or nil.
func (c *Cluster) ReportOn(kind, template string) *history.Reported {
	for _, r := range c.Reports {
		if r.Object == (history.Ref{Kind: kind}) || r.Object == (history.Ref{Name: template}) {
			return r
		}
	}
	return nil
}

// realPasses is the wall time in which a real policy controller makes two passes, at its default of one in 10 s.
const realPasses = 25 * time.Second

// realHold returns how long a cluster must stay good for a real policy controller to have shown whether its policies fight.
// Its passes go by the wall clock, so the policies' intervals do not tell when the next is due.
func (c *Cluster) realHold() history.Time {
	isReal := slices.ContainsFunc(c.Reports, func(r *history.Reported) bool { return api.EnforcesPolicies(r.Writer) })
	if !isReal || !c.hasRivals() {
		return 0
	}
	speed, _ := strconv.ParseFloat(c.run.Header.Speed, 64) // a real controller needs a number
	return max(history.TimeOf(time.Duration(speed*float64(realPasses))), 2*c.Fight.LongestPause)
}

// hasRivals reports whether several enforced templates want one object.
func (c *Cluster) hasRivals() bool {
	informs := func(policy string) bool { return !c.run.Roots[policy].Enforced }
	contested := func(object history.Ref) bool { return len(slices.DeleteFunc(c.Wanting(object), informs)) > 1 }
	return slices.ContainsFunc(c.Policies, func(p *Policy) bool {
		root := c.run.Roots[p.Name]
		return root != nil && slices.ContainsFunc(root.Objects, contested)
	})
}

// FightGoesOn reports whether the last round of a fight is too recent for it to count as over.
func (c *Cluster) FightGoesOn() bool {
	_, hold := c.Assess()
	return c.Fight.Last+max(hold, ShortestHold, c.realHold()) > c.run.Now
}
