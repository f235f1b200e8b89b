package judge

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// beginRemoval keeps a cluster as it is, because its removal takes away all that shows how it stood.
// A pool's cluster is judged by its claim alone.
func (c *Cluster) beginRemoval(t history.Time) {
	if c.before == nil && c.Method != history.Pool && c.run.Header.Edition >= 1 {
		c.before = c.clone()
		c.before.Until = t
		c.before.state, _ = c.before.Assess()
		if c.before.state == result.Converged && slices.ContainsFunc(c.Rewritings, c.GoesOn) {
			c.before.state = result.Stalled
		}
	}
	c.enter(Removal).begin(t)
}

// keepDrift gives the cluster as it was what the look at the start of its removal found.
func (c *Cluster) keepDrift(r *history.Drift) {
	if c.before == nil || r.State == history.Gone || r.T-c.Episode(Removal).Start >= ShortestHold {
		return
	}
	c.before.addDrift(r)
	if c.before.state == result.Converged {
		c.before.state, _ = c.before.Assess()
	}
}

func (c *Cluster) clone() *Cluster {
	kept := *c
	kept.Episodes, kept.Policies = cloneEach(c.Episodes), cloneEach(c.Policies)
	kept.Troubles, kept.Rewritings = slices.Clone(c.Troubles), slices.Clone(c.Rewritings)
	kept.Outages, kept.Unhealthy = slices.Clone(c.Outages), slices.Clone(c.Unhealthy)
	return &kept
}

func cloneEach[T any](list []*T) (clones []*T) {
	for _, item := range list {
		clones = append(clones, new(*item))
	}
	return clones
}

// stateOnceRemoved is the one that the cluster had when its removal began.
func (c *Cluster) stateOnceRemoved() string {
	if c.before == nil {
		return result.Converged
	}
	return c.before.state
}

// BeforeRemoval returns a cluster that is gone as it was when its removal began. It returns nil for any other.
func (c *Cluster) BeforeRemoval() *Cluster {
	if c.before == nil || c.Episode(Removal).Outcome != Succeeded {
		return nil
	}
	kept := *c.before
	kept.Sightings = c.Sightings // a refusal's count comes only at the end
	kept.Strays = c.Strays       // and these with the look at the start of its removal
	kept.Ignored = c.Ignored
	return &kept
}

// addProbe gives the first look after the start of a removal to the cluster as it was.
func (c *Cluster) addProbe(r *history.Probe) {
	c.policy(r.Policy).Probe = r
	if c.before != nil && c.before.policy(r.Policy).Probe == noProbe {
		c.before.policy(r.Policy).Probe = r
	}
}
