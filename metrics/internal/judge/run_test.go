package judge

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

const second, minute, hour history.Time = 1000, 60_000, 3_600_000

func same[T any](t *testing.T, label string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", label, diff)
	}
}

// fleet starts a run with an assisted cluster of each name.
func fleet(names ...string) *Run {
	header := &history.Header{}
	for _, name := range names {
		header.Fleet = append(header.Fleet, history.Member{Name: name, Install: history.Assisted})
	}
	return New(header)
}

// alone starts a run of one cluster.
func alone(method string) *Cluster {
	return New(&history.Header{Fleet: []history.Member{{Name: "sno1", Install: method}}}).Cluster("sno1")
}

// at adds records about the cluster. A Root is about the hub.
func (c *Cluster) at(t history.Time, records ...history.Record) *Cluster {
	for _, r := range records {
		*r.Head() = history.Seen{T: t, Cluster: c.Name}
		if _, isRoot := r.(*history.Root); isRoot {
			r.Head().Cluster = ""
		}
		c.run.Add(r)
	}
	return c
}

func (run *Run) endAt(t history.Time) *result.Result {
	run.Add(&history.End{Seen: history.Seen{T: t}, Footer: &history.Footer{}})
	return run.Figures()
}

func arrival(state string) *history.Arrival      { return &history.Arrival{State: state} }
func install(state string) *history.Install      { return &history.Install{State: state} }
func available(status string) *history.Available { return &history.Available{Status: status} }
func bound(policy string) *history.Bound {
	return &history.Bound{Policy: policy, State: history.Created}
}
func unbound(policy string) *history.Bound {
	return &history.Bound{Policy: policy, State: history.Gone}
}

func root(policy string, d history.Definition) *history.Root {
	return &history.Root{Policy: policy, Definition: &d}
}

func claim(state string, lifetime history.Time) *history.Claim {
	return &history.Claim{State: state, Lifetime: lifetime}
}

func cgu(name, state string) *history.CGU {
	return &history.CGU{State: state, Object: history.Ref{Namespace: "ztp-install", Name: name}}
}

func says(policy string, hop history.Hop, state string) *history.Compliance {
	return &history.Compliance{Policy: policy, Hop: hop, State: state}
}

// met defines a policy, binds it, and has every hop say Compliant.
func met(policy string, d history.Definition) []history.Record {
	records := []history.Record{root(policy, d), bound(policy)}
	for hop := range history.Hops {
		records = append(records, says(policy, hop, "Compliant"))
	}
	return records
}

// up installs the cluster and makes it Available.
func (c *Cluster) up(t history.Time) *Cluster {
	return c.at(t, install(history.Complete), available("True"))
}

func TestProgressFollowsEachCluster(t *testing.T) {
	t.Parallel()
	run := fleet("a", "b", "c")
	a, b := run.Cluster("a"), run.Cluster("b")
	same(t, "at the start", history.Progress{Total: 3, Unsettled: 3}, run.Progress())
	a.at(minute, install(history.Complete))
	same(t, "installed", history.Progress{Total: 3, Installed: 1, Unsettled: 3}, run.Progress())
	a.up(2 * minute)
	same(t, "good", history.Progress{Total: 3, Installed: 1, Managed: 1, Converged: 1, Unsettled: 2, HoldsUntil: 3 * minute}, run.Progress())
	b.at(2*minute+second, install(history.Failed))
	same(t, "failed", history.Progress{Total: 3, Installed: 1, Managed: 1, Converged: 1, Failed: 1, Unsettled: 1, HoldsUntil: 3 * minute}, run.Progress())
	a.at(5*minute, available("Unknown"))
	same(t, "lost", history.Progress{Total: 3, Installed: 1, Managed: 1, Failed: 1, Unsettled: 2, HoldsUntil: 3 * minute}, run.Progress())
	a.up(6 * minute)
	b.at(6*minute, install(history.Running))
	same(t, "back", history.Progress{Total: 3, Installed: 1, Managed: 1, Converged: 1, Unsettled: 2, HoldsUntil: 7 * minute}, run.Progress())
	b.at(8*minute, cgu("b", history.Invalid))
	same(t, "a failure must hold too", 18*minute, run.Progress().HoldsUntil)
	same(t, "a cluster of which nothing was heard", []history.Time{Unset, Unset}, []history.Time{run.Cluster("c").Since, run.Cluster("c").Arrived})
}

func TestAnInstantIsJudgedAsAWhole(t *testing.T) {
	t.Parallel()
	c := alone(history.Assisted).up(minute).at(2*minute, available("Unknown"), available("True"))
	same(t, "within one instant", 60, c.run.endAt(hour).Outcomes[0].ConvergedAt)
	c = alone(history.Assisted).up(minute).at(2*minute, available("Unknown")).at(2*minute+1, available("True"))
	same(t, "over two", 120.001, c.run.endAt(hour).Outcomes[0].ConvergedAt)
}

func TestTimeNeverGoesBack(t *testing.T) {
	t.Parallel()
	same(t, "now", hour, alone(history.Assisted).up(hour).up(minute).run.Now)
}

func TestRootsAreThoseInForce(t *testing.T) {
	t.Parallel()
	c := alone(history.Assisted).at(0, root("n.off", history.Definition{Disabled: true, Interval: hour}))
	run := c.run
	same(t, "a disabled policy was given all the same", true, run.HasPolicies)
	c.at(1, root("n.a", history.Definition{Interval: 2 * minute}), root("n.copy", history.Definition{CopyOf: "a", Interval: minute}), &history.Root{Policy: "n.a"})
	same(t, "policies", true, run.HasPolicies)
	same(t, "roots", map[string]*history.Definition{"n.copy": {CopyOf: "a", Interval: minute}}, run.Roots)
	same(t, "a deleted root stays defined", &history.Definition{Interval: 2 * minute}, run.Defined["n.a"])
	same(t, "defined", 3, len(run.Defined))
	same(t, "longest interval", 2*minute, run.Progress().LongestInterval)
	same(t, "copies", []bool{true, false, false}, []bool{run.IsCopy("n.copy"), run.IsCopy("n.a"), run.IsCopy("n.unknown")})
}

func TestAChangedRootReopensEveryCluster(t *testing.T) {
	t.Parallel()
	c := alone(history.Assisted).up(minute).at(2*minute, root("n.a", history.Definition{}))
	same(t, "converged", 0, c.run.Progress().Converged)
	c.at(3*minute, met("n.a", history.Definition{})...).at(3*minute, root("n.b", history.Definition{}), bound("n.b")).at(4*minute, &history.Root{Policy: "n.b"})
	same(t, "once the unmet one is deleted", 1, c.run.Progress().Converged)
}

func TestCutShort(t *testing.T) {
	t.Parallel()
	run := fleet()
	same(t, "no end", true, run.CutShort())
	run.endAt(hour)
	same(t, "ended", false, run.CutShort())
	run.Add(&history.End{Footer: &history.Footer{Verdict: result.Invalid}})
	same(t, "invalid", true, run.CutShort())
}

func TestAnyManaged(t *testing.T) {
	t.Parallel()
	same(t, "only installed", false, alone(history.Assisted).at(1, install(history.Complete)).run.AnyManaged())
	same(t, "joined", true, alone(history.Assisted).up(1).run.AnyManaged())
	same(t, "renewing, but never Available", true, alone(history.Assisted).at(1, &history.Lease{Renewed: 1}).run.AnyManaged())
	same(t, "a served claim", false, alone(history.Pool).at(1, claim(history.Served, 0)).run.AnyManaged())
}
