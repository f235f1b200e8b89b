// Package rehearsed judges a change of the policies, from a run's history and the record of the change.
package rehearsed

import (
	"slices"

	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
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
		Assumptions: judge.OrEmpty(record.Assumptions), Unrehearsed: judge.OrEmpty(slices.Concat(record.Unrehearsed, untried(run, record))),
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
	for _, sentence := range slices.Concat(record.Assumptions, p.Unrehearsed) {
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
		if converged && !p.Compliant() && p.MetAt < record.At && max(p.BoundAt, p.RevisedAt, run.DefinedAt[p.Name]) >= record.At {
			own.waiting = append(own.waiting, p.Name)
		}
	}
	if !converged && record.Own != nil && !slices.Contains(record.Before.Stuck, c.Name) {
		own.leftOut = leftOut(run, record, c)
	}
	// A revision's own upgrades may leave a stage for later. Without any, nothing of it was tried.
	own.through = converged && (own.waiting == nil || record.Own != nil)
	if !converged { // a policy that cannot be read seems to ask for nothing
		own.Left = nil
	}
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
