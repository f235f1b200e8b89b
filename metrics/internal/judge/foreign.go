package judge

import (
	"slices"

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

// FightGoesOn reports whether the last round of a fight is too recent for it to count as over.
func (c *Cluster) FightGoesOn() bool {
	_, hold := c.Assess()
	calm := max(hold, ShortestHold)
	// A real controller's passes go by the wall clock, so the policies' intervals do not tell when the next is due.
	if slices.ContainsFunc(c.Reports, func(r *history.Reported) bool { return api.EnforcesPolicies(r.Writer) }) {
		calm += 2 * c.Fight.LongestPause
	}
	return c.Fight.Last+calm > c.run.Now
}
