package judge

import (
	"strconv"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// cguHop follows the hops of package history: from the root's entry to TALM moving on.
const cguHop = history.Hops

// lagSamples holds seconds, by the hop at which a change arrived.
type lagSamples [cguHop + 1][]float64

// sample takes a change that left the hop before at one time, and came to this one at another.
func (c *Cluster) sample(policy string, hop history.Hop, left, came history.Time) {
	run, lag := c.run, (came - left).Seconds()
	if !run.isUsers(policy) {
		return
	}
	if lag > run.LongestWaits[hop].Seconds() {
		run.LongestWaits[hop] = result.Wait{Stretch: StretchOf(Span{left, came}), Cluster: c.Name, Policy: policy}
	}
	if run.lags[policy] == nil {
		run.lags[policy] = &lagSamples{}
	}
	run.lags[policy][hop] = append(run.lags[policy][hop], lag)
}

func (s *lagSamples) stats() result.Lag {
	of := func(hop history.Hop) result.Stats { return result.StatsOf(s[hop]) }
	return result.Lag{Config: of(history.AtTemplate), Spoke: of(history.AtSpoke), Replica: of(history.AtReplica), Root: of(history.AtRoot), CGU: of(cguHop)}
}

// load completes the figures of a paced run with those that the history holds.
func (run *Run) load(measured *result.Load) *result.Load {
	speed, err := strconv.ParseFloat(run.Header.Speed, 64)
	if measured == nil || err != nil || speed <= 0 {
		return measured
	}
	load := *measured
	load.Requests, load.Controllers = OrEmpty(load.Requests), OrEmpty(load.Controllers)
	var lags []float64
	for _, samples := range run.lags {
		for _, seconds := range samples[history.AtRoot] {
			lags = append(lags, seconds*1000/speed)
		}
	}
	load.RootLagMs = result.StatsOf(lags)
	for _, c := range run.Clusters {
		load.LapsedLeases += c.Flaps()
	}
	return &load
}
