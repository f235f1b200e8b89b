package diagnose

import (
	"cmp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// staleHop finds where the policy stops on its way down, or its status on its way up.
func staleHop(p policy) *symptom {
	s := cmp.Or(p.unheardReport(), p.lostOnTheWayDown(), p.lostOnTheWayUp())
	if s == nil {
		return nil
	}
	s.shared = true
	return p.blame(s.seen("%s %s, SNO's Policy %s, replica %s, root %s",
		p.firstHop(), p.show(history.AtTemplate), p.show(history.AtSpoke), p.show(history.AtReplica), p.show(history.AtRoot)))
}

func (p policy) lostOnTheWayDown() *symptom {
	switch {
	case !p.Present[history.AtReplica]:
		s := cause(staleStatus, p.BoundAt, "Policy %s is bound to the cluster, and the propagator has made no replica of it.", p.Name)
		return p.suspect(s.by(propagatorAgent), "the propagator", func(other *judge.Policy) history.Time { return other.ReplicatedAt })
	case !p.Present[history.AtSpoke]:
		return cause(staleStatus, p.BoundAt, "The replica of %s never reached the SNO.", p.Name).
			by(frameworkAgent).
			try("Look at the framework add-on: is policyController enabled, and does it run?")
	case !p.Present[history.AtTemplate] && p.States[history.AtSpoke] == "":
		return cause(staleStatus, p.BoundAt, "The templates of %s were never made on the SNO.", p.Name).
			by(frameworkAgent).
			try("Look at the framework add-on.")
	}
	return nil
}

func (p policy) lostOnTheWayUp() *symptom {
	hopWriters := [history.Hops]string{p.controllers(), "status sync", "status sync", "the propagator"}
	hopAgents := [history.Hops]string{p.controllers(), frameworkAgent, frameworkAgent, propagatorAgent}
	if first := history.AtTemplate; p.Present[first] && p.States[first] == "" {
		s := cause(staleStatus, p.BoundAt, "The status of %s is blank from the first hop, %s.", p.Name, p.nameOf(first))
		return p.suspect(s.by(hopAgents[first]), hopWriters[first], changedAt(first))
	}
	for hop := history.AtSpoke; hop < history.Hops; hop++ {
		before := hop - 1
		// The add-on itself speaks for templates that never ran.
		spokenFor := hop == history.AtSpoke && (!p.Present[before] || p.States[hop] == api.Pending || p.worsenedFromOutside())
		if p.States[hop] != p.States[before] && !spokenFor {
			s := cause(staleStatus, p.Changed[before], "The status of %s is %s in %s, and %s in %s, which %s writes.",
				p.Name, p.show(before), p.nameOf(before), p.show(hop), hop, hopWriters[hop])
			return p.suspect(s.by(hopAgents[hop]), hopWriters[hop], changedAt(hop))
		}
	}
	return nil
}

func (p policy) nameOf(hop history.Hop) string {
	if hop == history.AtTemplate {
		return "its " + p.firstHop()
	}
	return hop.String()
}

func changedAt(hop history.Hop) func(*judge.Policy) history.Time {
	return func(p *judge.Policy) history.Time { return p.Changed[hop] }
}

// suspect doubts that a writer runs only if it has done the like for none of the cluster's policies since the symptom began.
func (p policy) suspect(s *symptom, writer string, wroteAt func(*judge.Policy) history.Time) *symptom {
	if p.cluster.run.Now-s.at < judge.Minute {
		return s.try(laterDeadline)
	}
	for _, other := range p.cluster.Policies {
		if other != p.Policy && wroteAt(other) > s.at {
			return s.seen("%s did the like for %s at %s", writer, p.cluster.Original(other.Name), wroteAt(other)).
				try("Read the log of %s: it has served other policies of the cluster since.", writer)
		}
	}
	return s.try("Check that %s runs, and read its log.", writer)
}

func (p policy) show(hop history.Hop) string {
	if !p.Present[hop] {
		return "missing"
	}
	return cmp.Or(string(p.States[hop]), "blank")
}
