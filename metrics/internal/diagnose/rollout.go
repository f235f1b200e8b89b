package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// rollout is a cluster's unfinished CGU.
type rollout struct {
	cluster
	*judge.Episode
	// causes are those that the cluster's policies have of their own.
	causes []*symptom
}

// merelyUnmet reports whether its policies show nothing that enforcing them could not mend.
func (r rollout) merelyUnmet() bool {
	return !slices.ContainsFunc(r.causes, func(s *symptom) bool { return !s.mendable })
}

// blame names the CGU as the object at fault.
func (r rollout) blame(s *symptom) *symptom { return r.run.blameCGU(s, r.CGU.Object) }

func (d *diagnosis) blameCGU(s *symptom, cgu history.Ref) *symptom {
	return d.from(s.on(cgu, "status.conditions"), "", cgu)
}

// managed returns the policies that the CGU lists, in TALM's order. An automatic one lists those with a wave.
func (r rollout) managed() (names []string) {
	if u := r.run.UserCGU(r.CGU.Object); u != nil {
		return r.run.managedBy(u)
	}
	for _, p := range r.InTurn() {
		if root := r.run.Roots[p.Name]; root.Wave != "" && !root.Enforced {
			names = append(names, p.Name)
		}
	}
	return names
}

func (d *diagnosis) managedBy(u *judge.UserCGU) (names []string) {
	for name := range d.Roots {
		if u.Manages(name) && !d.IsCopy(name) {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, d.CompareTurns)
	return names
}

// heldBy returns the unfinished rollout that all others on the cluster wait for, or nil.
func (c cluster) heldBy() *judge.Episode {
	held := c.Unfinished()
	for range c.Episodes { // CGUs may block each other
		blocker := c.blockerOf(held)
		if blocker == nil {
			break
		}
		held = blocker
	}
	return held
}

func (c cluster) blockerOf(held *judge.Episode) *judge.Episode {
	if held == nil {
		return nil
	}
	u := c.run.UserCGU(held.CGU.Object)
	if u == nil || !u.IsBlocked() {
		return nil
	}
	for _, e := range c.Episodes {
		if slices.Contains(u.Blockers, e.CGU.Object) && e.Outcome != judge.Succeeded && e.Outcome != judge.Dropped {
			return e
		}
	}
	return nil
}

// nameOfCGU begins a sentence. Automatic CGUs go without a name, as each cluster has its own.
func (d *diagnosis) nameOfCGU(cgu history.Ref) string {
	if cgu.Namespace == api.ZTPNamespace && d.Cluster(cgu.Name) != nil {
		return "The ClusterGroupUpgrade"
	}
	return cgu.String()
}

// userCGUs returns those that were made while the cluster was there, the latest first.
func (c cluster) userCGUs() (made []*judge.UserCGU) {
	for _, u := range slices.Backward(c.run.UserCGUs) {
		if c.Until == 0 || u.Made < c.Until {
			made = append(made, u)
		}
	}
	return made
}
