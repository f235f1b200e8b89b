package diagnose

import (
	"cmp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// staleHop finds where the policy stops on its way down, or its status on its way up.
func staleHop(p policy) *symptom {
	s := cmp.Or(p.lostOnTheWayDown(), p.lostOnTheWayUp())
	if s == nil {
		return nil
	}
	s.shared = true
	return p.blame(s.seen("ConfigurationPolicy %s, SNO's Policy %s, replica %s, root %s",
		p.show(history.AtTemplate), p.show(history.AtSpoke), p.show(history.AtReplica), p.show(history.AtRoot)))
}

func (p policy) lostOnTheWayDown() *symptom {
	switch {
	case !p.Present[history.AtReplica]:
		return cause(staleStatus, p.BoundAt, "Policy %s is bound to the cluster, and the propagator has made no replica of it.", p.Name).
			try("Check that the propagator runs, and read its log.")
	case !p.Present[history.AtSpoke]:
		return cause(staleStatus, p.BoundAt, "The replica of %s never reached the SNO.", p.Name).
			try("Look at the framework add-on: is policyController enabled, and does it run?")
	case !p.Present[history.AtTemplate] && p.States[history.AtSpoke] == "":
		return cause(staleStatus, p.BoundAt, "The templates of %s were never made on the SNO.", p.Name).
			try("Look at the framework add-on.")
	}
	return nil
}

func (p policy) lostOnTheWayUp() *symptom {
	const check = "Check that %s runs, and read its log."
	hopWriters := [history.Hops]string{p.controllers(), "status sync", "status sync", "the propagator"}
	if first := history.AtTemplate; p.Present[first] && p.States[first] == "" {
		return cause(staleStatus, p.BoundAt, "The status of %s is blank from the first hop, %s.", p.Name, first).try(check, hopWriters[first])
	}
	for hop := history.AtSpoke; hop < history.Hops; hop++ {
		before := hop - 1
		// The add-on itself speaks for templates that never ran.
		spokenFor := hop == history.AtSpoke && (!p.Present[before] || p.States[hop] == api.Pending)
		if p.States[hop] != p.States[before] && !spokenFor {
			return cause(staleStatus, p.Changed[before], "The status of %s is %s in %s, and %s in %s, which %s writes.",
				p.Name, p.show(before), before, p.show(hop), hop, hopWriters[hop]).try(check, hopWriters[hop])
		}
	}
	return nil
}

func (p policy) show(hop history.Hop) string {
	if !p.Present[hop] {
		return "missing"
	}
	return cmp.Or(string(p.States[hop]), "blank")
}
