package metrics

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/expect"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// cguHop follows the hops of package history.
const cguHop = int(history.Hops)

type lagSamples [cguHop + 1][]float64

func (j *Judge) sample(policy string, hop int, lag history.Time) {
	if definition := j.defined[policy]; definition == nil || definition.CopyOf != "" {
		return
	}
	if j.lags[policy] == nil {
		j.lags[policy] = &lagSamples{}
	}
	j.lags[policy][hop] = append(j.lags[policy][hop], lag.Seconds())
}

func (s *lagSamples) stats() result.Lag {
	of := func(hop int) Stats { return result.StatsOf(s[hop]) }
	return result.Lag{Config: of(0), Spoke: of(1), Replica: of(2), Root: of(3), CGU: of(cguHop)}
}

// Result judges what has been added. Without an end record the run counts as interrupted.
func (j *Judge) Result() *Result {
	j.reassess()
	h, footer := j.header, cmp.Or(j.footer, &history.Footer{Verdict: Interrupted, Reason: "the history ends before the run did"})
	r := &Result{
		FormatVersion: history.FormatVersion, Scenario: h.Scenario, Seed: h.Seed, Hub: h.Hub, Release: h.Release, Speed: h.Speed,
		Verdict: footer.Verdict, Reason: footer.Reason, SimulatedSeconds: j.now.Seconds(), WallSeconds: footer.WallSeconds,
		API: footer.API, Largest: orEmpty(footer.Largest), Queues: orEmpty(footer.Queues), Load: footer.Load,
	}
	r.API.Writes = orEmpty(r.API.Writes)
	j.tally(r)
	j.policyResults(r)
	j.completeLoad(r)
	r.Findings = j.diagnose(r)
	r.Expectations = expect.Judge(h.Expect, r)
	if r.Verdict == "" {
		if r.Verdict = Passed; slices.ContainsFunc(r.Expectations, func(e Expectation) bool { return !e.Met }) {
			r.Verdict = Failed
		}
	}
	return r
}

// orEmpty keeps a list from being null in JSON, where expectations could not range over it.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// final returns the state that a cluster ends in: one that has not held for long enough is stalled.
func (j *Judge) final(c *cluster) string {
	if state, hold := j.assess(c); state != result.Converged || c.since+hold <= j.now {
		return state
	}
	return result.Stalled
}

func (j *Judge) tally(r *Result) {
	var install, join, policy, total []float64
	span := func(samples *[]float64, from, to history.Time) {
		if from != unset && to != unset {
			*samples = append(*samples, (to - from).Seconds())
		}
	}
	var lost [3]int
	r.Outcomes = make([]Outcome, len(j.clusters))
	for i, c := range j.clusters {
		o := Outcome{Cluster: c.Name, State: j.final(c), Removed: c.gone != unset}
		span(&install, c.installBegan, c.installed)
		span(&join, c.installed, c.joined)
		for _, u := range c.upgrades {
			span(&policy, u.started, u.ended)
		}
		switch {
		case o.State == result.Converged:
			if r.Clusters.Converged, o.ConvergedAt = r.Clusters.Converged+1, c.since.Seconds(); !o.Removed {
				span(&total, c.arrived, c.since)
			}
		case c.installed == unset:
			lost[0]++
		case c.joined == unset:
			lost[1]++
		default:
			lost[2]++
		}
		if r.Outcomes[i] = o; o.State == result.Failed {
			r.Clusters.Failed++
		}
	}
	n := &r.Clusters
	n.Total, n.Installed, n.Managed, n.Stalled = len(j.clusters), j.progress.Installed, j.progress.Managed, len(j.clusters)-n.Converged-n.Failed
	rate := func(count int) float64 { return float64(count) / float64(max(1, n.Total)) }
	r.FailureRates = result.FailureRates{Install: rate(lost[0]), Join: rate(lost[1]), Policy: rate(lost[2]), Overall: rate(n.Total - n.Converged)}
	r.Phases = result.Phases{Install: result.StatsOf(install), Join: result.StatsOf(join), Policy: result.StatsOf(policy), Total: result.StatsOf(total)}
}

func (j *Judge) policyResults(r *Result) {
	r.Policies = map[string]result.PolicyResult{}
	var all lagSamples
	for _, name := range kube.Keys(j.defined) {
		if j.defined[name].CopyOf != "" {
			continue
		}
		samples := cmp.Or(j.lags[name], &lagSamples{})
		p := result.PolicyResult{Lag: samples.stats()}
		for hop := range all {
			all[hop] = append(all[hop], samples[hop]...)
		}
		for _, c := range j.clusters {
			if own := c.find(name); own != nil && own.bound && j.roots[name] != nil {
				p.Bound++
				countState(&p.Replicas, own.states[history.AtReplica])
				countState(&p.Root, own.states[history.AtRoot])
			}
		}
		r.Policies[name] = p
	}
	r.Lag = all.stats()
}

func countState(states *result.States, state api.State) {
	switch state {
	case api.Compliant:
		states.Compliant++
	case api.NonCompliant:
		states.NonCompliant++
	case api.Pending:
		states.Pending++
	default:
		states.Blank++
	}
}

// completeLoad adds the figures of a paced run that the history holds.
func (j *Judge) completeLoad(r *Result) {
	speed, err := strconv.ParseFloat(j.header.Speed, 64)
	if r.Load == nil || err != nil || speed <= 0 {
		return
	}
	load := *r.Load
	load.Requests, load.Controllers = orEmpty(load.Requests), orEmpty(load.Controllers)
	var lags []float64
	for _, samples := range j.lags {
		for _, seconds := range samples[history.AtRoot] {
			lags = append(lags, seconds*1000/speed)
		}
	}
	for _, c := range j.clusters {
		load.LapsedLeases += c.flaps
	}
	load.RootLagMs, r.Load = result.StatsOf(lags), &load
}
