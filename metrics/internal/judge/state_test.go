package judge

import (
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

type assessment struct {
	State string
	Hold  history.Time
}

var (
	stalled, failed = assessment{result.Stalled, 0}, assessment{result.Failed, 0}
	good, over      = assessment{result.Converged, minute}, assessment{result.Converged, 0}
)

func assessed(c *Cluster) assessment {
	state, hold := c.Assess()
	return assessment{state, hold}
}

func TestAssessTheLifeOfACluster(t *testing.T) {
	t.Parallel()
	fresh := func(records ...history.Record) assessment { return assessed(played(history.Assisted, records...)) }
	joined := func(records ...history.Record) assessment {
		return assessed(alone(history.Assisted).up(1).at(2, records...))
	}
	blocked := assessment{result.Failed, 10 * minute}

	same(t, "not arrived", stalled, fresh())
	same(t, "install failed", failed, fresh(install(history.Failed)))
	same(t, "installed", stalled, fresh(install(history.Complete)))
	same(t, "Available, but not installed", stalled, fresh(available("True")))
	same(t, "Available, with no policy anywhere", good, joined())
	same(t, "no longer Available", stalled, joined(available("Unknown")))

	same(t, "CGU running", stalled, joined(cgu("a", history.Running)))
	same(t, "CGU complete", good, joined(cgu("a", history.Complete)))
	same(t, "CGU not enabled", good, joined(waiting("a", "NotEnabled")))
	same(t, "CGU timed out", failed, joined(cgu("a", history.TimedOut)))
	same(t, "CGU invalid", blocked, joined(cgu("a", history.Invalid)))

	same(t, "being removed", stalled, joined(arrival(history.Removing)))
	same(t, "being removed, with an invalid CGU", stalled, joined(cgu("a", history.Invalid), arrival(history.Removing)))
	same(t, "removed", over, joined(arrival(history.Removing), arrival(history.Gone)))
	same(t, "removed after a failure", failed, fresh(install(history.Failed), arrival(history.Removing), arrival(history.Gone)))
	same(t, "a claim serves only a pool's cluster", stalled, fresh(claim(history.Served, 0)))
}

func TestAssessAClaim(t *testing.T) {
	t.Parallel()
	served := func(lifetime history.Time) *Cluster {
		return alone(history.Pool).at(minute, claim(history.Served, lifetime))
	}
	const due = minute + hour + 10*minute

	same(t, "assigned", stalled, assessed(played(history.Pool, claim(history.Assigned, 0), available("True"))))
	same(t, "served for good", over, assessed(served(0)))
	same(t, "served, and being removed", stalled, assessed(served(0).at(hour, arrival(history.Removing))))
	same(t, "served for a time", stalled, assessed(served(hour)))
	same(t, "gone as the grace ends", over, assessed(served(hour).at(due, claim(history.Gone, hour))))
	same(t, "gone after it", stalled, assessed(served(hour).at(due+1, claim(history.Gone, hour))))
	same(t, "gone, with no lifetime", over, assessed(served(0).at(due+1, claim(history.Gone, 0))))
	same(t, "gone unserved", stalled, assessed(played(history.Pool, claim(history.Gone, 0))))
}

func TestAssessPolicies(t *testing.T) {
	t.Parallel()
	plain, wave := history.Definition{}, history.Definition{Wave: "1"}
	with := func(d history.Definition, records ...history.Record) *Cluster {
		return alone(history.Assisted).up(0).at(0, met("n.a", d)...).at(1, records...)
	}
	without := func(records ...history.Record) *Cluster {
		return alone(history.Assisted).up(0).at(1, root("n.a", plain)).at(1, records...)
	}

	same(t, "Compliant at every hop", good, assessed(with(plain)))
	for hop := range history.Hops {
		for _, state := range []string{"NonCompliant", "Pending", ""} {
			same(t, state+" in "+hop.String(), stalled, assessed(with(plain, says("n.a", hop, state))))
		}
		if hop != history.AtTemplate {
			same(t, "gone from "+hop.String(), stalled, assessed(with(plain, says("n.a", hop, history.Gone))))
		}
	}
	same(t, "no template that snosim follows", good, assessed(with(plain, says("n.a", history.AtTemplate, history.Gone))))

	same(t, "a second that is bound and silent", stalled, assessed(with(plain, root("n.b", plain), bound("n.b"))))
	same(t, "a second that is no longer bound", good, assessed(with(plain, root("n.b", plain), bound("n.b"), unbound("n.b"))))
	same(t, "a second that is disabled", good, assessed(with(plain, root("n.b", history.Definition{Disabled: true}), bound("n.b"))))

	same(t, "reached by none", stalled, assessed(without()))
	same(t, "bound once, and never replicated", stalled, assessed(without(bound("n.a"), unbound("n.a"))))
	same(t, "replicated, and never bound", stalled, assessed(without(says("n.a", history.AtReplica, "Compliant"))))
	same(t, "reached once", good, assessed(without(bound("n.a"), says("n.a", history.AtReplica, "NonCompliant"), unbound("n.a"))))

	same(t, "a wave needs ztp-done", stalled, assessed(with(wave, met("n.b", plain)...)))
	same(t, "and has it", good, assessed(with(wave, &history.Done{State: history.Created})))
	same(t, "and lost it", stalled, assessed(with(wave, &history.Done{State: history.Created}, &history.Done{})))
	same(t, "an enforced wave does not", good, assessed(with(history.Definition{Wave: "1", Enforced: true})))
	noTALM := with(wave)
	noTALM.run.Header.NoTALM = true
	same(t, "nor any without TALM", good, assessed(noTALM))

	same(t, "a short interval", good, assessed(with(history.Definition{Interval: second})))
	same(t, "the longest interval", assessment{result.Converged, hour}, assessed(with(history.Definition{Interval: hour}, met("n.b", history.Definition{Interval: 2 * minute})...)))
}

func TestAClusterMustStayGoodForItsHold(t *testing.T) {
	t.Parallel()
	stateAt := func(end history.Time, records ...history.Record) string {
		return alone(history.Assisted).up(hour).at(hour, records...).run.endAt(hour + end).Outcomes[0].State
	}
	slow := history.Definition{Interval: 10 * minute}
	same(t, "a minute", result.Converged, stateAt(minute))
	same(t, "just short of it", result.Stalled, stateAt(minute-1))
	same(t, "its policy's interval", result.Converged, stateAt(10*minute, met("n.a", slow)...))
	same(t, "just short of that", result.Stalled, stateAt(10*minute-1, met("n.a", slow)...))
	same(t, "a failure stands at once", result.Failed, stateAt(0, cgu("a", history.Invalid)))
}

func TestLeases(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		lease          history.Lease
		lapsed, skewed bool
	}{
		"never renewed":         {history.Lease{}, false, false},
		"five minutes old":      {history.Lease{Renewed: 55 * minute}, false, false},
		"older":                 {history.Lease{Renewed: 55*minute - 1}, true, false},
		"five minutes off":      {history.Lease{Renewed: hour, Skew: 5 * minute}, false, true},
		"less":                  {history.Lease{Renewed: hour, Skew: 5*minute - 1}, false, false},
		"off, and then stopped": {history.Lease{Renewed: minute, Skew: hour}, true, false},
	} {
		cluster := alone(history.Assisted).at(hour, &c.lease)
		same(t, name, []bool{c.lapsed, c.skewed}, []bool{cluster.LeaseLapsed(), cluster.LeaseSkewed()})
	}
}
