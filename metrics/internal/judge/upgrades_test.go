package judge

import (
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

var day2 = history.Ref{Kind: api.CGU.Name, Namespace: "default", Name: "day2"}

func upgradingFleet(names ...string) *Run {
	run := fleet(names...)
	run.Header.Edition = history.CurrentEdition
	return run
}

func (run *Run) userCGU(t history.Time, r history.UserCGU) {
	r.Seen, r.Object = history.Seen{T: t}, day2
	run.Add(&r)
}

func inDay2(state string) *history.CGU { return &history.CGU{Object: day2, State: state} }

func TestAnUpgradesStateIsWhatTALMReports(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		record history.UserCGU
		want   string
	}{
		{history.UserCGU{State: history.Complete}, "succeeded"},
		{history.UserCGU{State: history.TimedOut}, "timedOut"},
		{history.UserCGU{State: history.Invalid, Disabled: true}, "invalid"},
		{history.UserCGU{State: history.Waiting, Reason: "ClusterNotFound"}, "invalid"},
		{history.UserCGU{State: history.Waiting, Reason: api.IncompleteBlocker}, "blocked"},
		{history.UserCGU{State: history.Waiting, Reason: history.NotEnabled, Disabled: true}, "disabled"},
		{history.UserCGU{State: history.Waiting, Reason: history.PreCaching, Disabled: true}, "disabled"},
		{history.UserCGU{State: history.Waiting, Reason: history.PreCaching}, "running"},
		{history.UserCGU{State: history.Running, Disabled: true}, "running"},
	} {
		run := upgradingFleet("a")
		run.userCGU(minute, c.record)
		same(t, c.record.State+" "+c.record.Reason, c.want, run.endAt(2 * minute).Upgrades[0].State)
	}
}

func TestAnUpgradeAccountsForEachCluster(t *testing.T) {
	t.Parallel()
	run := upgradingFleet("compliant", "dropped", "late", "other", "stuck", "through")
	plan := history.UserCGU{State: history.Running, Selected: []string{"compliant", "dropped", "late", "stuck", "through"}, Plan: [][]string{{"through"}, {"stuck"}, {"late"}}, Canaries: 1}
	run.userCGU(minute, plan)
	run.Cluster("compliant").at(minute, inDay2(history.Complete))
	run.Cluster("dropped").at(minute, inDay2(history.LeftOut))
	run.Cluster("through").at(2*minute, inDay2(history.Running)).at(4*minute, inDay2(history.Complete))
	run.Cluster("stuck").at(4*minute, inDay2(history.Running)).at(9*minute, inDay2(history.TimedOut))
	plan.State, plan.Selected = history.TimedOut, nil // its actions took the label away
	run.userCGU(9*minute, plan)
	same(t, "upgrades", []result.Upgrade{{
		Name: "default/day2", Kind: "ClusterGroupUpgrade", State: "timedOut", StartedAt: 60, Seconds: 480,
		Clusters: result.UpgradeClusters{Selected: 5, Completed: 2, Failed: 2, NotReached: 1},
		Batches: []result.Batch{
			{Number: 1, Canary: true, Names: []string{"through"}, Completed: 1, Began: true, StartedAt: 120, Seconds: 120},
			{Number: 2, Names: []string{"stuck"}, Began: true, StartedAt: 240, Seconds: 300},
			{Number: 3, Names: []string{"late"}},
		},
	}}, run.endAt(20*minute).Upgrades)
}

func TestAnEarlierEditionHasNoUpgrades(t *testing.T) {
	t.Parallel()
	run := fleet("a")
	run.userCGU(minute, history.UserCGU{State: history.Complete})
	if got := run.endAt(2 * minute).Upgrades; got != nil {
		t.Errorf("got %v", got)
	}
}

func TestUsersCGUsAreThePolicyPhaseOnlyWhereNoAutomaticOneIs(t *testing.T) {
	t.Parallel()
	run := upgradingFleet("a")
	run.userCGU(minute, history.UserCGU{State: history.Running})
	a := run.Cluster("a").at(minute, inDay2(history.Running)).at(6*minute, inDay2(history.Complete))
	same(t, "alone", stats(300), run.Figures().Phases.Policy)
	a.at(7*minute, cgu("a", history.Running)).at(8*minute, cgu("a", history.Complete))
	same(t, "beside an automatic one", stats(60), run.Figures().Phases.Policy)
}

func TestARunWaitsForAnUpgradeOnAClusterThatHasFailed(t *testing.T) {
	t.Parallel()
	run := upgradingFleet("a")
	a := run.Cluster("a").up(minute).at(2*minute, &history.Platform{State: history.Running}, inDay2(history.TimedOut))
	same(t, "while it runs", 1, run.Progress().Unsettled)
	a.at(3*minute, &history.Platform{State: history.Complete, Version: "4.22.1"})
	same(t, "once it has ended", 0, run.Progress().Unsettled)
	same(t, "the version", "4.22.1", run.endAt(4 * minute).Outcomes[0].Version)
}
