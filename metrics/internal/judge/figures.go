package judge

import (
	"cmp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// Figures returns a Result without findings and expectations. It has a verdict only if the run was cut short.
func (run *Run) Figures() *result.Result {
	run.reassess()
	h := run.Header
	footer := cmp.Or(run.Footer, &history.Footer{Verdict: result.Interrupted, Reason: "the history ends before the run did"})
	r := &result.Result{
		FormatVersion: history.FormatVersion, Scenario: h.Scenario, Seed: h.Seed, Hub: h.Hub, Release: h.Release, Speed: h.Speed,
		Verdict: footer.Verdict, Reason: footer.Reason, EndedEarly: footer.EndedEarly,
		SimulatedSeconds: run.Now.Seconds(), WallSeconds: footer.WallSeconds,
		API: footer.API, Largest: OrEmpty(footer.Largest), Queues: OrEmpty(footer.Queues), Load: run.load(footer.Load),
	}
	r.API.Writes = OrEmpty(r.API.Writes)
	r.Outcomes = run.outcomes()
	r.Clusters = run.count(r.Outcomes)
	r.FailureRates = run.failureRates(r.Outcomes)
	r.Phases = run.phases(r.Outcomes)
	r.Upgrades = run.upgrades()
	r.Stored = run.stored()
	r.Policies, r.Lag = run.policyResults()
	return r
}

// OrEmpty keeps a list from being null in JSON, where expectations could not range over it.
func OrEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func (run *Run) outcomes() []result.Outcome {
	outcomes := make([]result.Outcome, len(run.Clusters))
	for i, c := range run.Clusters {
		outcomes[i] = result.Outcome{Cluster: c.Name, State: c.final(), Removed: c.Episode(Removal).Outcome == Succeeded}
		if run.RecordsReboots() {
			outcomes[i].Reboots = new(len(c.Reboots))
		}
		if c.Installed() != Unset && c.Method != history.Pool {
			outcomes[i].Version = c.Platform().Version
		}
		if outcomes[i].State == result.Converged {
			outcomes[i].ConvergedAt = c.Since.Seconds()
		}
	}
	return outcomes
}

func (run *Run) count(outcomes []result.Outcome) result.Clusters {
	byState := map[string]int{}
	for _, o := range outcomes {
		byState[o.State]++
	}
	return result.Clusters{
		Total: len(run.Header.Fleet), Installed: run.progress.Installed, Managed: run.progress.Managed,
		Converged: byState[result.Converged], Failed: byState[result.Failed], Stalled: byState[result.Stalled],
	}
}

func (run *Run) failureRates(outcomes []result.Outcome) result.FailureRates {
	var install, join, policy float64
	for i, c := range run.Clusters {
		switch {
		case outcomes[i].State == result.Converged:
		case c.Installed() == Unset:
			install++
		case c.Joined() == Unset:
			join++
		default:
			policy++
		}
	}
	fleet := float64(max(1, len(run.Clusters)))
	return result.FailureRates{Install: install / fleet, Join: join / fleet, Policy: policy / fleet, Overall: (install + join + policy) / fleet}
}

func (run *Run) policyResults() (map[string]result.PolicyResult, result.Lag) {
	policies := map[string]result.PolicyResult{}
	var all lagSamples
	for _, name := range kube.Keys(run.Defined) {
		if run.IsCopy(name) {
			continue
		}
		samples := cmp.Or(run.lags[name], &lagSamples{})
		for hop := range all {
			all[hop] = append(all[hop], samples[hop]...)
		}
		p := result.PolicyResult{Lag: samples.stats()}
		for _, c := range run.Clusters {
			if own := c.Policy(name); own != nil && own.Bound && run.Roots[name] != nil {
				p.Bound++
				countState(&p.Replicas, own.States[history.AtReplica])
				countState(&p.Root, own.States[history.AtRoot])
			}
		}
		policies[name] = p
	}
	return policies, all.stats()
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
