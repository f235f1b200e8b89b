package judge

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// Meets reports whether a policy is Compliant, for the spec that the hub holds, in all its templates, and truly.
func (c *Cluster) Meets(p *Policy) bool {
	root := c.run.Roots[p.Name]
	return p.Compliant() && p.Behind == nil && c.Untrue(p) == nil && (root == nil || root.Repeated == "")
}

// Untrue returns the drift that makes a user's policy's Compliant untrue, or nil.
func (c *Cluster) Untrue(p *Policy) *history.Drift {
	at := slices.IndexFunc(p.Drifts, func(d *history.Drift) bool { return !Superseded(d) })
	if at < 0 || c.run.IsCopy(p.Name) {
		return nil
	}
	return p.Drifts[at]
}

// Superseded reports whether a template was to act only once, and another policy has since taken its object over.
// That is how a temporary setting is written, so it holds no cluster up.
func Superseded(d *history.Drift) bool { return d.Never && api.EnforcesPolicies(d.Writer) }

func (c *Cluster) addBehind(r *history.Behind) {
	p := c.policy(r.Policy)
	if p.Behind == nil {
		p.RevisedAt = r.T
	}
	p.Behind = r
	if r.State == history.BehindAtReplica && r.Object.Kind != "" {
		p.Input = r
	}
	if r.State == "" {
		p.Behind = nil
	}
}

func (c *Cluster) addDrift(r *history.Drift) {
	p := c.policy(r.Policy)
	p.Drifts = slices.DeleteFunc(slices.Clone(p.Drifts), func(d *history.Drift) bool { return d.Template == r.Template })
	if r.State != history.Gone {
		p.Drifts = append(p.Drifts, r)
		c.Doubted = true
	}
}

// Rewriting is an object that policies have changed again and again.
type Rewriting struct {
	First history.Time
	Last  *history.Rewrite
	// Overruled is the last writer, other than a policy, whose work they changed. Pace is the time between the last two of those.
	Overruled string
	Pace      history.Time

	lastOverruled history.Time
}

func (c *Cluster) addRewrite(r *history.Rewrite) {
	// Each policy may have its one say, and the one that is writing has yet to own up.
	if len(r.Policies) == 0 || r.Count <= len(r.Policies)+1 {
		return
	}
	c.Doubted = true
	at := slices.IndexFunc(c.Rewritings, func(w Rewriting) bool { return w.Last.Object == r.Object })
	if at < 0 {
		at = len(c.Rewritings)
		c.Rewritings = append(c.Rewritings, Rewriting{First: r.T})
	}
	w := &c.Rewritings[at]
	w.Last = r
	if r.Overruled != "" {
		w.Pace = r.T - cmp.Or(w.lastOverruled, r.T)
		w.Overruled, w.lastOverruled = r.Overruled, r.T
	}
	c.breakCompliance(r.T)
}

// GoesOn reports whether an object is still being rewritten, or was when the cluster's removal began.
func (c *Cluster) GoesOn(w Rewriting) bool {
	now := c.run.Now
	if c.before != nil {
		now = c.Episode(Removal).Start
	}
	return w.Last.T+c.calm(w) > now
}

// calm returns how long an object must be left alone for its rewriting to count as over.
func (c *Cluster) calm(w Rewriting) history.Time {
	calm := 2 * w.Pace
	for _, name := range w.Last.Policies {
		if policy := c.run.Defined[c.Original(name)]; policy != nil {
			calm = max(calm, policy.Interval)
		}
	}
	return calm + ShortestHold
}
