package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// cluster is one that did not converge.
type cluster struct {
	*judge.Cluster
	run *diagnosis
}

// flapping is how often a state must be lost to count as fought over.
const flapping = 4

// whyStuck returns at least one cause. standing are the faults that the cluster shows anyway, which
// take the blame where they explain its state.
func (c cluster) whyStuck(standing []*symptom) []*symptom {
	if before := c.BeforeRemoval(); before != nil {
		return c.removedWhileStuck(cluster{before, c.run}.whyStuck(standing))
	}
	causes := []*symptom{c.run.book.life.first(c)}
	if causes[0] == nil {
		causes = c.upgradeCauses()
	}
	if causes == nil {
		causes = c.policyCauses()
	}
	for _, s := range standing {
		if s.settled {
			return []*symptom{s}
		}
		if s.isOneOf(growth, conflict) {
			known := slices.DeleteFunc(causes, func(other *symptom) bool { return other.Class == unexplained })
			return []*symptom{s.explains(known...)}
		}
	}
	for i, s := range causes {
		if s.settled || !s.isOneOf(staleStatus, unmet, unexplained, liveness) || c.LeaseLapsed() || c.LeaseSkewed() {
			continue
		}
		if failing := c.run.book.writes.first(c); failing != nil {
			causes[i] = failing.explains(s)
		}
	}
	if c.run.CutShort() {
		return c.lasting(causes)
	}
	return causes
}

// policyCauses explains a cluster that is up.
func (c cluster) policyCauses() []*symptom {
	unfinished := c.heldBy()
	causes, waiting := c.causesOfPolicies(unfinished, func(*judge.Policy) bool { return false })
	if unfinished != nil {
		if s := c.run.book.rollout.first(rollout{c, unfinished, causes}); s != nil {
			return []*symptom{s.by(talmAgent).explains(causes...)}
		}
	}
	if causes == nil {
		causes = []*symptom{c.run.book.lastResort.first(c)}
	}
	for _, name := range waiting {
		causes[0].effect(ordering, "%s waits behind it.", name)
	}
	c.withRollout(causes[0])
	return causes
}

// causesOfPolicies returns the faults of the cluster's policies, and the policies that merely wait.
func (c cluster) causesOfPolicies(unfinished *judge.Episode, excused func(*judge.Policy) bool) (causes []*symptom, waiting []string) {
	for _, p := range c.InTurn() {
		isAtIt := unfinished != nil && unfinished.CGU.Policy == p.Name
		if c.Meets(p) && p.Relapses < flapping || c.AwaitsStage(p) && !isAtIt || excused(p) {
			continue
		}
		s := c.run.book.policy.first(policy{Policy: p, cluster: c, root: c.run.Roots[p.Name], rollout: unfinished})
		if s.beside != nil {
			causes = addCause(causes, s.beside)
		}
		if !s.blameless {
			causes = addCause(causes, s)
		} else if !p.Compliant() {
			waiting = append(waiting, p.Name)
		}
	}
	return causes, waiting
}

// addCause folds a symptom under an earlier one with which it shares its cause.
func addCause(causes []*symptom, s *symptom) []*symptom {
	for _, earlier := range causes {
		if earlier.shared && s.shared && earlier.Try == s.Try {
			earlier.explains(s)
			return causes
		}
	}
	return append(causes, s)
}

// withRollout adds what became of the cluster's CGU as an effect.
func (c cluster) withRollout(s *symptom) *symptom {
	var cgu history.CGU
	if unfinished := c.heldBy(); unfinished != nil {
		cgu = unfinished.CGU
	}
	name := strings.Replace(c.run.nameOfCGU(cgu.Object), "The ", "Its ", 1)
	switch {
	case cgu.State == history.TimedOut, cgu.State == history.Running:
		s.stops(name, cgu)
	case cgu.State == history.Invalid:
		s.effect(reference, "%s fails validation, so nothing is enforced.", name)
	case c.Done && !c.IsHub() && !s.isOneOf(falseSuccess, liveness):
		s.effect(falseSuccess, "The cluster is labelled ztp-done all the same.")
	}
	return s
}

// unremarkable is how long a healthy cluster may wait for any one thing.
const unremarkable = 15 * judge.Minute

// lasting drops the causes that a healthy cluster shows too, if a run is stopped in the middle of its rollout.
func (c cluster) lasting(causes []*symptom) []*symptom {
	if c.run.Silence != nil && c.run.Silence.Lost { // that is why it was stopped
		return causes
	}
	recent := func(t history.Time) bool { return c.run.Now-t < unremarkable }
	underWay := c.Installed() == judge.Unset || c.AnyRollout(func(e *judge.Episode) bool { return recent(e.CGU.T) })
	causes = slices.DeleteFunc(causes, func(s *symptom) bool {
		return s.isOneOf(liveness, staleStatus, unmet, unexplained, falseSuccess) && (underWay || recent(max(s.at, c.Joined())))
	})
	if len(causes) == 0 {
		return []*symptom{cause(unexplained, c.run.Now, "The run was stopped while the cluster was still under way.")}
	}
	return causes
}

// stops adds, as an effect, where a CGU timed out or is still held.
func (s *symptom) stops(name string, cgu history.CGU) {
	at := cmp.Or(cgu.Policy, cgu.Work, "the start")
	if cgu.State == history.TimedOut {
		s.effect(liveness, "%s timed out at %s.", name, at)
	} else {
		s.effect(liveness, "%s is held at %s.", name, at)
	}
}
