package judge

import (
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

func cguAt(policy string) *history.CGU {
	r := cgu("sno1", history.Running)
	r.Policy = policy
	return r
}

// travel takes a change through the hops in 1, 2, 3 and 4 seconds, and has TALM move on after 5 more.
func (c *Cluster) travel(policy string, changed history.Time) *Cluster {
	return c.at(changed, cguAt(policy)).
		at(changed+second, &history.Compliance{Policy: policy, State: "Compliant", ObjectChanged: changed}).
		at(changed+3*second, says(policy, history.AtSpoke, "Compliant")).
		at(changed+6*second, says(policy, history.AtReplica, "Compliant")).
		at(changed+10*second, says(policy, history.AtRoot, "Compliant")).
		at(changed+15*second, cguAt(""))
}

func withPolicies() *Cluster {
	return alone(history.Assisted).at(0, root("n.a", history.Definition{}), root("n.b", history.Definition{}), root("n.copy", history.Definition{CopyOf: "a"}))
}

func TestLagIsSampledAtEachHopOfAUsersPolicy(t *testing.T) {
	t.Parallel()
	r := withPolicies().travel("n.a", minute).travel("n.b", 2*minute).travel("n.copy", 3*minute).travel("n.unknown", 4*minute).run.endAt(hour)
	same(t, "one policy", result.Lag{Config: stats(1), Spoke: stats(2), Replica: stats(3), Root: stats(4), CGU: stats(5)}, r.Policies["n.a"].Lag)
	same(t, "all", result.Lag{Config: stats(1, 1), Spoke: stats(2, 2), Replica: stats(3, 3), Root: stats(4, 4), CGU: stats(5, 5)}, r.Lag)
}

func TestWhatDidNotTravelHasNoLag(t *testing.T) {
	t.Parallel()
	for name, records := range map[string][]history.Record{
		"no object changed":          {says("n.a", history.AtTemplate, "Compliant")},
		"an object behind a replica": {&history.Compliance{Policy: "n.a", Hop: history.AtReplica, State: "Compliant", ObjectChanged: 1}},
		"another state":              {says("n.a", history.AtReplica, "Pending"), says("n.a", history.AtRoot, "Compliant")},
		"a blank":                    {says("n.a", history.AtRoot, "Compliant"), says("n.a", history.AtRoot, "")},
		"TALM stays":                 {cguAt("n.a"), says("n.a", history.AtRoot, "Compliant"), cguAt("n.a")},
		"TALM gives up":              {cguAt("n.a"), says("n.a", history.AtRoot, "NonCompliant"), cguAt("")},
	} {
		same(t, name, result.Lag{}, withPolicies().at(minute, records...).run.endAt(hour).Lag)
	}
}

func TestTALMsLagBeginsNoEarlierThanThePolicysTurn(t *testing.T) {
	t.Parallel()
	c := withPolicies().at(second, says("n.a", history.AtRoot, "Compliant")).at(minute, cguAt("n.a")).at(minute+7*second, cguAt("n.b"))
	same(t, "lag", stats(7), c.run.endAt(hour).Lag.CGU)
}

func TestLoadIsCompletedForAPacedRun(t *testing.T) {
	t.Parallel()
	loadAt := func(speed string, measured *result.Load) *result.Load {
		c := withPolicies().travel("n.a", minute).at(hour, available("True"), available("Unknown"), available("True"), available("Unknown"))
		c.run.Header.Speed = speed
		c.run.Add(&history.End{Footer: &history.Footer{Load: measured}})
		return c.run.Figures().Load
	}
	measured := &result.Load{Conflicts: 3}
	same(t, "paced", &result.Load{Conflicts: 3, RootLagMs: stats(200), LapsedLeases: 2, Requests: []result.Latency{}, Controllers: []result.Process{}}, loadAt("20", measured))
	same(t, "the footer stays as it was", &result.Load{Conflicts: 3}, measured)
	same(t, "not paced", measured, loadAt("max", measured))
	same(t, "no speed", measured, loadAt("0", measured))
	same(t, "not measured", nil, loadAt("20", nil))
}

func TestTheLongestWaitAtAHopIsKeptWithItsTime(t *testing.T) {
	t.Parallel()
	c := withPolicies().travel("n.a", minute).
		at(5*minute, says("n.b", history.AtSpoke, "Pending"), says("n.copy", history.AtSpoke, "Pending")).
		at(16*minute, says("n.b", history.AtReplica, "Pending")).
		at(hour, says("n.copy", history.AtReplica, "Pending")).
		travel("n.a", 2*hour)
	same(t, "replica", result.Wait{Stretch: result.Stretch{Start: 300, End: 960}, Cluster: "sno1", Policy: "n.b"}, c.run.LongestWaits[history.AtReplica])
}
