package judge

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/snosim/snosim/internal/history"
)

// played gives a cluster one record at each time from 1 on.
func played(method string, records ...history.Record) *Cluster {
	c := alone(method)
	for i, r := range records {
		c.at(history.Time(i+1), r)
	}
	return c
}

func waiting(name, reason string) *history.CGU {
	r := cgu(name, history.Waiting)
	r.Reason = reason
	return r
}

func TestEpisodes(t *testing.T) {
	t.Parallel()
	episode := func(kind Kind, start, end history.Time, outcome Outcome) *Episode {
		return &Episode{Kind: kind, Start: start, End: end, Outcome: outcome}
	}
	assisted := func(records ...history.Record) *Cluster { return played(history.Assisted, records...) }
	for name, c := range map[string]struct {
		cluster *Cluster
		want    []*Episode
	}{
		"arrived":           {assisted(arrival(history.Applied)), nil},
		"installing":        {assisted(install(history.Created), install(history.Running)), []*Episode{episode(Install, 1, Unset, UnderWay)}},
		"install failed":    {assisted(install(history.Created), install(history.Failed)), []*Episode{episode(Install, 1, Unset, Failed)}},
		"install retried":   {assisted(install(history.Failed), install(history.Running)), []*Episode{episode(Install, 1, Unset, UnderWay)}},
		"not yet Available": {assisted(install(history.Created), install(history.Complete), available("Unknown")), []*Episode{episode(Install, 1, 2, Succeeded), episode(Join, 2, Unset, UnderWay)}},
		"first successes count": {
			assisted(install(history.Complete), available("True"), install(history.Failed), install(history.Running), available("Unknown"), available("True")),
			[]*Episode{episode(Install, 1, 1, Succeeded), episode(Join, 1, 2, Succeeded)},
		},
		"preinstalled":   {played(history.Preinstalled, arrival(history.Applied), available("True")), []*Episode{episode(Install, Unset, 1, Succeeded), episode(Join, 1, 2, Succeeded)}},
		"claim made":     {played(history.Pool, claim(history.Created, 0)), nil},
		"claim assigned": {played(history.Pool, claim(history.Assigned, 0)), []*Episode{episode(Install, Unset, 1, Succeeded), episode(Join, 1, Unset, UnderWay)}},
		"claim served":   {played(history.Pool, claim(history.Served, 0)), []*Episode{episode(Install, Unset, 1, Succeeded), episode(Join, 1, 1, Succeeded)}},
		"removing":       {assisted(arrival(history.Removing)), []*Episode{episode(Removal, 1, Unset, UnderWay)}},
		"removed":        {assisted(arrival(history.Removing), arrival(history.Gone), arrival(history.Gone)), []*Episode{episode(Removal, 1, 2, Succeeded)}},

		"CGU waits":         {assisted(cgu("a", history.Created), waiting("a", "EarlierBatch")), []*Episode{episode(Rollout, Unset, Unset, UnderWay)}},
		"CGU not enabled":   {assisted(waiting("a", "NotEnabled")), []*Episode{episode(Rollout, Unset, Unset, Dropped)}},
		"CGU invalid":       {assisted(cgu("a", history.Invalid)), []*Episode{episode(Rollout, Unset, Unset, Blocked)}},
		"CGU mended":        {assisted(cgu("a", history.Invalid), cgu("a", history.Running), cgu("a", history.Running)), []*Episode{episode(Rollout, 2, Unset, UnderWay)}},
		"CGU complete":      {assisted(cgu("a", history.Running), cgu("a", history.Complete)), []*Episode{episode(Rollout, 1, 2, Succeeded)}},
		"CGU had no work":   {assisted(cgu("a", history.Created), cgu("a", history.Complete)), []*Episode{episode(Rollout, 2, 2, Succeeded)}},
		"CGU timed out":     {assisted(cgu("a", history.Running), cgu("a", history.TimedOut)), []*Episode{episode(Rollout, 1, Unset, Failed)}},
		"two CGUs":          {assisted(cgu("a", history.Running), cgu("b", history.Running), cgu("a", history.Complete)), []*Episode{episode(Rollout, 1, 3, Succeeded), episode(Rollout, 2, Unset, UnderWay)}},
		"CGU is made again": {assisted(cgu("a", history.Complete), cgu("a", history.Gone), cgu("a", history.Running)), []*Episode{episode(Rollout, 1, 1, Dropped), episode(Rollout, 3, Unset, UnderWay)}},
	} {
		if diff := cmp.Diff(c.want, c.cluster.Episodes, cmpopts.IgnoreFields(Episode{}, "CGU", "Left")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestArrivedIsTheFirstApplied(t *testing.T) {
	t.Parallel()
	same(t, "arrived", 2, played(history.Assisted, arrival(history.Removing), arrival(history.Applied), arrival(history.Applied)).Arrived)
}

func TestFlapsCountLossesOfAvailable(t *testing.T) {
	t.Parallel()
	c := played(history.Assisted, available("Unknown"), available("True"), available("True"), available("Unknown"), available("False"), available("True"), available(""))
	same(t, "flaps", 2, c.Flaps())
}

func TestUnfinished(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		records []history.Record
		want    string
	}{
		"no rollout":                  {[]history.Record{install(history.Running)}, "none"},
		"complete":                    {[]history.Record{cgu("a", history.Complete)}, "none"},
		"deleted after a timeout":     {[]history.Record{cgu("a", history.TimedOut), cgu("a", history.Gone)}, "none"},
		"the first of two":            {[]history.Record{cgu("a", history.Running), cgu("b", history.Running)}, "a"},
		"a success makes up":          {[]history.Record{cgu("a", history.TimedOut), cgu("b", history.Complete)}, "none"},
		"a retry under way does not":  {[]history.Record{cgu("a", history.TimedOut), cgu("b", history.Running)}, "a"},
		"nor does an earlier success": {[]history.Record{cgu("a", history.Complete), cgu("b", history.TimedOut)}, "b"},
		"only for a failure":          {[]history.Record{cgu("a", history.Invalid), cgu("b", history.Complete)}, "a"},
	} {
		got := "none"
		if e := played(history.Assisted, c.records...).Unfinished(); e != nil {
			got = e.CGU.Object.Name
		}
		same(t, name, c.want, got)
	}
}

func TestAutomaticIsTheClustersOwnLatestCGU(t *testing.T) {
	t.Parallel()
	c := played(history.Assisted, cgu("other", history.Running), &history.CGU{Object: history.Ref{Namespace: "default", Name: "sno1"}})
	same(t, "users' CGUs", nil, c.Automatic())
	c.at(5, cgu("sno1", history.Gone), cgu("sno1", history.Running), cgu("later", history.Complete))
	same(t, "state", history.Running, c.Automatic().CGU.State)
}

func TestAnyRolloutLooksOnlyAtRollouts(t *testing.T) {
	t.Parallel()
	failed := func(e *Episode) bool { return e.Outcome == Failed }
	c := played(history.Assisted, install(history.Failed), cgu("a", history.Running))
	same(t, "a failed install", false, c.AnyRollout(failed))
	same(t, "a failed CGU", true, c.at(5, cgu("b", history.TimedOut)).AnyRollout(failed))
}

func TestAwaitsTurn(t *testing.T) {
	t.Parallel()
	same(t, "no rollout", false, (*Episode)(nil).AwaitsTurn("n.a"))
	for _, state := range []string{history.Created, history.Waiting, history.Invalid} {
		same(t, state, true, played(history.Assisted, cgu("sno1", state)).Automatic().AwaitsTurn("n.a"))
	}
	first, next := cgu("sno1", history.Running), cgu("sno1", history.Running)
	first.Policy, first.Order, next.Policy = "n.a", []string{"n.a", "n.b", "n.c"}, "n.b"
	rollout := played(history.Assisted, first, next).Automatic()
	for policy, want := range map[string]bool{"n.a": false, "n.b": false, "n.c": true, "n.unlisted": false} {
		same(t, policy, want, rollout.AwaitsTurn(policy))
	}
}
