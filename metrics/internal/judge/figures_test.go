package judge

import (
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

func stats(values ...float64) result.Stats { return result.StatsOf(values) }

// mixedRun is made so that no two of its counts are equal.
func mixedRun() *result.Result {
	run := fleet("quick", "slow", "removed", "broken1", "broken2", "absent1", "absent2", "unjoined", "timedout1", "timedout2", "lost1", "lost2", "young")
	at := func(t history.Time, name string, records ...history.Record) {
		run.Cluster(name).at(t*second, records...)
	}
	at(0, "quick", arrival(history.Applied))
	at(5, "slow", arrival(history.Applied))
	at(5, "removed", arrival(history.Applied))
	for _, name := range []string{"quick", "slow", "broken1", "broken2"} {
		at(10, name, install(history.Created))
	}
	at(30, "broken1", install(history.Failed))
	at(30, "broken2", install(history.Failed))
	at(110, "quick", install(history.Complete))
	at(130, "quick", available("True"), cgu("quick", history.Running))
	at(200, "quick", cgu("quick", history.Complete))
	at(310, "slow", install(history.Complete))
	at(350, "slow", available("True"))
	at(400, "unjoined", install(history.Complete))
	at(400, "timedout1", install(history.Complete), available("True"), cgu("timedout1", history.Running), cgu("timedout1", history.TimedOut))
	at(400, "timedout2", install(history.Complete), available("True"), cgu("timedout2", history.TimedOut))
	at(400, "lost1", install(history.Complete), available("True"), available("Unknown"))
	at(400, "lost2", install(history.Complete), available("True"), arrival(history.Removing))
	at(500, "removed", arrival(history.Removing))
	at(600, "removed", arrival(history.Gone))
	at(999, "young", arrival(history.Applied), install(history.Complete), available("True"))
	return run.endAt(1000 * second)
}

func TestEveryClusterIsAccountedFor(t *testing.T) {
	t.Parallel()
	r := mixedRun()
	same(t, "outcomes", []result.Outcome{
		{Cluster: "quick", State: "converged", ConvergedAt: 200}, {Cluster: "slow", State: "converged", ConvergedAt: 350},
		{Cluster: "removed", State: "converged", ConvergedAt: 600, Removed: true},
		{Cluster: "broken1", State: "failed"}, {Cluster: "broken2", State: "failed"},
		{Cluster: "absent1", State: "stalled"}, {Cluster: "absent2", State: "stalled"}, {Cluster: "unjoined", State: "stalled"},
		{Cluster: "timedout1", State: "failed"}, {Cluster: "timedout2", State: "failed"},
		{Cluster: "lost1", State: "stalled"}, {Cluster: "lost2", State: "stalled"}, {Cluster: "young", State: "stalled"},
	}, r.Outcomes)
	same(t, "counts", result.Clusters{Total: 13, Installed: 8, Managed: 7, Converged: 3, Failed: 4, Stalled: 6}, r.Clusters)
	same(t, "rates", result.FailureRates{Install: 4.0 / 13, Join: 1.0 / 13, Policy: 5.0 / 13, Overall: 10.0 / 13}, r.FailureRates)
	same(t, "rates of no fleet", result.FailureRates{}, fleet().endAt(hour).FailureRates)
	same(t, "rates of one cluster", result.FailureRates{Install: 1, Overall: 1}, fleet("a").endAt(hour).FailureRates)
}

func TestPhasesCountOnlyWhatBeganAndEnded(t *testing.T) {
	t.Parallel()
	same(t, "phases", result.Phases{
		Install: stats(100, 300, 0, 0, 0, 0, 0, 0), Join: stats(20, 40, 0, 0, 0, 0, 0), Policy: stats(70), Total: stats(200, 345),
	}, mixedRun().Phases)
	c := alone(history.Preinstalled).at(second, arrival(history.Applied)).at(3*second, available("True"))
	same(t, "preinstalled", result.Phases{Join: stats(2), Total: stats(2)}, c.run.endAt(hour).Phases)
	same(t, "never seen to arrive", result.Stats{}, alone(history.Assisted).up(1).run.endAt(hour).Phases.Total)
}

func TestFiguresCarryTheHeaderAndTheFooter(t *testing.T) {
	t.Parallel()
	run := New(&history.Header{Scenario: "s", Seed: 7, Hub: "fake", Release: "acm-2.16", Speed: "max"})
	want := &result.Result{
		FormatVersion: 1, Scenario: "s", Seed: 7, Hub: "fake", Release: "acm-2.16", Speed: "max", Verdict: "interrupted", Reason: "the history ends before the run did",
		API: result.API{Writes: []result.WriteCount{}}, Largest: []result.ObjectSize{}, Queues: []result.Queue{},
		Outcomes: []result.Outcome{}, Policies: map[string]result.PolicyResult{},
	}
	same(t, "without an end", want, run.Figures())

	want.Verdict, want.Reason, want.SimulatedSeconds, want.WallSeconds = "invalid", "starved", 60, 2
	want.API = result.API{HubWrites: 3, Writes: []result.WriteCount{{Count: 3}}}
	want.Largest, want.Queues = []result.ObjectSize{{Kind: "Node"}}, []result.Queue{{Controller: "talm"}}
	run.Add(&history.End{Seen: history.Seen{T: minute}, Footer: &history.Footer{
		Verdict: "invalid", Reason: "starved", WallSeconds: 2, API: want.API, Largest: want.Largest, Queues: want.Queues,
	}})
	same(t, "with one", want, run.Figures())
}

func TestFiguresJudgeTheLastInstant(t *testing.T) {
	t.Parallel()
	c := alone(history.Pool).at(minute, claim(history.Served, 0))
	same(t, "converged at", 60, c.run.Figures().Outcomes[0].ConvergedAt)
}

func TestPoliciesCountTheirBoundClusters(t *testing.T) {
	t.Parallel()
	run := fleet("a", "b", "c", "d", "e", "f", "unbound", "untouched")
	for name, states := range map[string][2]string{
		"a": {"Compliant", "Compliant"}, "b": {"Compliant", "NonCompliant"}, "c": {"Compliant", "NonCompliant"},
		"d": {"NonCompliant", ""}, "e": {"Pending", ""}, "f": {"Pending", history.Gone}, "unbound": {"Compliant", "Compliant"},
	} {
		run.Cluster(name).at(1, bound("n.a"), says("n.a", history.AtReplica, states[0]), says("n.a", history.AtRoot, states[1]))
	}
	run.Cluster("unbound").at(1, unbound("n.a"), root("n.a", history.Definition{}), root("n.copy", history.Definition{CopyOf: "a"}), bound("n.copy"),
		root("n.off", history.Definition{Disabled: true}), bound("n.off"))
	same(t, "policies", map[string]result.PolicyResult{
		"n.a":   {Bound: 6, Replicas: result.States{Compliant: 3, NonCompliant: 1, Pending: 2}, Root: result.States{Compliant: 1, NonCompliant: 2, Blank: 3}},
		"n.off": {},
	}, run.endAt(hour).Policies)
}
