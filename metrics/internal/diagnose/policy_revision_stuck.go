package diagnose

import (
	"cmp"
	"fmt"

	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// revisionStuck finds a change to a policy that has not reached every hop, so that its status is about another spec.
func revisionStuck(p policy) *symptom {
	behind := p.Behind
	if behind == nil || behind.State == history.BehindAtTemplate && p.templateTrouble().Trouble != message.NoTrouble {
		return nil
	}
	if p.isBeingReleased() && p.Compliant() {
		return blameless()
	}
	if p.isBeingReleased() {
		return nil
	}
	change := "The change to policy " + p.Name
	if behind.State == history.BehindAtReplica && behind.Object.Kind != "" {
		change = fmt.Sprintf("The change to %s, which policy %s reads on the hub,", behind.Object, p.Name)
	}
	hop := p.cluster.hopBehind(p.Policy, p.controllers())
	s := cause(staleStatus, p.RevisedAt, "%s has not reached %s, so its %s is about an earlier spec", change, hop.name, p.show(history.AtReplica))
	return p.blame(p.cluster.whyBehind(s, p.Policy, hop))
}

// isBeingReleased reports whether the change on its way came with the end of a CGU that timed out, which stops enforcing.
func (p policy) isBeingReleased() bool {
	return p.rollout != nil && p.rollout.Outcome == judge.Failed && p.RevisedAt >= p.rollout.CGU.T-judge.Minute
}

// hop is a place that a change must reach, and who carries it there: in words, and as an agent.
type hop struct{ name, carrier, agent string }

func (c cluster) hopBehind(p *judge.Policy, controllers string) hop {
	template := "its " + p.Behind.Object.String()
	switch p.Behind.State {
	case history.BehindAtReplica:
		return hop{history.AtReplica.String(), "the propagator", propagatorAgent}
	case history.BehindAtSpoke:
		return hop{history.AtSpoke.String(), "spec sync, in the framework add-on,", frameworkAgent}
	case history.BehindAtTemplate:
		return hop{template, "template sync, in the framework add-on,", frameworkAgent}
	}
	return hop{"the evaluation of " + template, controllers, controllers}
}

// whyBehind ends the message with what the history shows of why the change got no further.
func (c cluster) whyBehind(s *symptom, p *judge.Policy, at hop) *symptom {
	const brief = 5 * judge.Minute
	s.shared, s.settled, s.agent = true, true, at.agent
	s.seen("changed at %s; it has waited for this hop since %s", p.RevisedAt, p.Behind.T)
	if r := cmp.Or(c.refusedChange(p), c.blindness(at.agent, p.Behind.T)); r != nil {
		s.Message += ": " + DescribeRefusal(*r)
		s.refusal = r
		return s.seen("refusals: %d, from %s to %s", max(1, r.Count), r.T, max(r.T, r.Last)).try("Find out why the server fails this request.")
	}
	switch {
	case p.Behind.State == history.BehindAtSpoke && c.LeaseLapsed():
		s.Message += ": the cluster has stopped renewing its lease."
		return s.seen("the last renewal was at %s", c.Lease.Renewed).try("Check its power and its route to the hub.")
	case c.run.Now-p.Behind.T < brief:
		s.Message += ": the run ended while it was on its way."
		return s.try(laterDeadline)
	}
	s.Message += fmt.Sprintf(": %s has not acted on it, and no server refused it anything.", at.carrier)
	return s.try("Check that %s runs, hears of changes and keeps up.", at.carrier)
}

// refusedChange returns the refusal of the write that would carry a change to its next hop, or nil.
func (c cluster) refusedChange(p *judge.Policy) *history.Refused {
	for _, r := range c.Outstanding() {
		if r.Policy == p.Name && cmp.Or(r.Last, c.run.Now) >= p.Behind.T && r.OnHub == (p.Behind.State == history.BehindAtReplica) {
			return &r
		}
	}
	return nil
}
