// Package rehearsed judges a change of the policies, from a run's history and the record of the change.
package rehearsed

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/diagnose"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// Judge gives a result, which has its findings, its plan. It leaves the result of any other run as it is.
func Judge(run *judge.Run, record *change.Record, r *result.Result) {
	if record == nil {
		return
	}
	stuck := stuckBefore(record)
	p := &result.Plan{
		From: record.From, To: record.To, StuckBefore: len(stuck), StartedAt: record.At.Seconds(), Window: record.Window.Seconds(),
		HubObjects: []string{}, Blockers: []result.Finding{},
		Assumptions: judge.OrEmpty(record.Assumptions), Unrehearsed: judge.OrEmpty(record.Unrehearsed),
	}
	for _, ref := range record.HubObjects {
		p.HubObjects = append(p.HubObjects, ref.String())
	}
	var clusters []cluster
	for i, c := range run.Clusters {
		clusters = append(clusters, clusterOf(run, record, c, r.Outcomes[i].State == result.Converged))
	}
	count(p, clusters, stuck)
	if record.Begun {
		p.Seconds = (endOf(run, record, clusters, p.Stalled > 0) - record.At).Seconds()
	}
	p.Changes, p.Groups = changesOf(clusters), groupsOf(clusters)
	p.RebootCauses, p.Left, p.Policies = causesOf(clusters), leftOf(clusters), movesOf(clusters)

	r.Findings = withRemarks(r.Findings, record, p, clusters)
	p.Findings = newFindings(r.Findings, record, stuck)
	if len(stuck) > 0 {
		p.Blockers = append(p.Blockers, errorsOf(record.Before.Findings)...)
	}
	p.Assumptions = append(slices.Clip(p.Assumptions), newAssumptions(run, r.Assumptions, record)...)
	for _, sentence := range slices.Concat(record.Assumptions, record.Unrehearsed) {
		r.Assumptions = append(r.Assumptions, result.Assumption{Message: sentence})
	}
	r.Plan = p
}

// cluster is one cluster's part in the change.
type cluster struct {
	change.Cluster
	name string
	// through: it meets the new revision. since is when it came to.
	through bool
	since   history.Time
	reboots int
	causes  []history.Ref
	// waiting are its new and changed policies that are not met, though that holds no cluster up.
	waiting []string
	// leftOut are the policies that hold it up, and that none of the revision's own CGUs was for.
	leftOut []string
}

func clusterOf(run *judge.Run, record *change.Record, c *judge.Cluster, converged bool) cluster {
	own := cluster{Cluster: record.Clusters[c.Name], name: c.Name, since: c.Since}
	if !record.Begun {
		return own
	}
	for _, reboot := range c.Reboots {
		if reboot.T > record.At {
			own.reboots++
			own.causes = append(own.causes, reboot.Causes...)
		}
	}
	for _, p := range c.InTurn() {
		if converged && !p.Compliant() && max(p.BoundAt, p.RevisedAt, run.DefinedAt[p.Name]) >= record.At {
			own.waiting = append(own.waiting, p.Name)
		}
	}
	if !converged && record.Own != nil && !slices.Contains(record.Before.Stuck, c.Name) {
		own.leftOut = leftOut(run, record, c)
	}
	// A revision's own upgrades may leave a stage for later. Without any, nothing of it was tried.
	own.through = converged && (own.waiting == nil || record.Own != nil)
	return own
}

func (c cluster) changed() bool { return c.Edits != nil || c.reboots > 0 }

func count(p *result.Plan, clusters []cluster, stuck map[string]bool) {
	for _, c := range clusters {
		p.Reboots = max(p.Reboots, c.reboots)
		if c.changed() {
			p.Changed++
		} else if c.through {
			p.Unchanged++
		}
		if !c.through && !stuck[c.name] {
			p.Stalled++
		}
	}
}

func endOf(run *judge.Run, record *change.Record, clusters []cluster, stalled bool) history.Time {
	if stalled {
		return run.Now
	}
	end := record.At
	for _, c := range clusters {
		if c.through {
			end = max(end, c.since, c.Last)
		}
	}
	// A CGU may go on after its last cluster is Compliant, as while it soaks.
	for _, u := range run.UserCGUs {
		if u.Made >= record.At {
			end = max(end, u.Ended)
		}
	}
	return end
}

func causesOf(clusters []cluster) []result.RebootCause {
	var causes tally[string]
	for _, c := range clusters {
		for _, cause := range c.causes {
			causes.add(diagnose.ReplaceName(cause.String(), c.name), c.name)
		}
	}
	list := []result.RebootCause{}
	for _, object := range causes.widestFirst() {
		list = append(list, result.RebootCause{Object: object, Clusters: len(causes.names[object])})
	}
	return list
}

func leftOf(clusters []cluster) []result.LeftBehind {
	var left tally[result.LeftBehind]
	for _, c := range clusters {
		for _, place := range c.Left {
			left.add(result.LeftBehind{Object: diagnose.ReplaceName(place.Object.String(), c.name), Field: place.Field}, c.name)
		}
	}
	list := []result.LeftBehind{}
	for _, place := range left.widestFirst() {
		place.Clusters = len(left.names[place])
		list = append(list, place)
	}
	return list
}

func movesOf(clusters []cluster) []result.PolicyMove {
	type move struct{ policy, move string }
	var moves tally[move]
	for _, c := range clusters {
		for _, policy := range c.Gained {
			moves.add(move{policy, result.Gained}, c.name)
		}
		for _, policy := range c.Lost {
			moves.add(move{policy, result.Lost}, c.name)
		}
		for _, policy := range c.waiting {
			moves.add(move{policy, result.Waiting}, c.name)
		}
	}
	list := []result.PolicyMove{}
	for _, m := range moves.widestFirst() {
		list = append(list, result.PolicyMove{Policy: m.policy, Move: m.move, Names: moves.names[m]})
	}
	return list
}

// tally gathers the clusters that have something in common. It takes them one after another.
type tally[Key comparable] struct {
	keys  []Key
	names map[Key][]string
}

func (t *tally[Key]) add(key Key, cluster string) {
	if t.names == nil {
		t.names = map[Key][]string{}
	}
	names := t.names[key]
	if names == nil {
		t.keys = append(t.keys, key)
	}
	if names == nil || names[len(names)-1] != cluster {
		t.names[key] = append(names, cluster)
	}
}

func (t *tally[Key]) widestFirst() []Key {
	return slices.SortedStableFunc(slices.Values(t.keys), func(a, b Key) int { return cmp.Compare(len(t.names[b]), len(t.names[a])) })
}
