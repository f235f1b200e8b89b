package diagnose

import "github.com/snosim/snosim/internal/history"

// withdrawalStuck finds a policy that the hub has taken back, and that is still in force.
func withdrawalStuck(c cluster) *symptom {
	for _, p := range c.Policies {
		if p.Behind == nil || p.Bound && c.run.Roots[p.Name] != nil {
			continue
		}
		how := "unbound from the cluster"
		if defined := c.run.Defined[p.Name]; defined != nil && defined.Disabled {
			how = "disabled"
		} else if c.run.Roots[p.Name] == nil {
			how = "deleted"
		}
		at := c.hopBehind(p, "")
		s := cause(staleStatus, p.RevisedAt, "Policy %s was %s, and %s is still there", p.Name, how, at.name)
		return c.run.from(c.whyBehind(s, p, at), p.Name, history.Ref{})
	}
	return nil
}
