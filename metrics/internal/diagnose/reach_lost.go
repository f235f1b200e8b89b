package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// reachLost finds a policy in force that a change to its bindings or placements has taken off every cluster.
// That may be meant. It is an error if a link dangles and the policy's present spec never reached a cluster,
// or if an edit leaves no policy on any cluster.
func reachLost(hub scope) (found []*symptom) {
	run := hub.run
	if run.Header.Edition < 1 {
		return nil
	}
	anyLeft := slices.ContainsFunc(run.Reaches, func(r *history.Reach) bool { return run.Roots[r.Policy] != nil && run.isBound(r.Policy) })
	for _, reach := range run.Reaches {
		lostAt := run.lostAt(reach.Policy)
		if run.Roots[reach.Policy] == nil || lostAt == judge.Unset || slices.ContainsFunc(reach.Routes, isMisconfigured) {
			continue
		}
		end := brokenLink(reach.Routes)
		dangles := end.why.Severity == result.Error
		edited := slices.ContainsFunc(reach.Routes, func(r history.Route) bool { return r.Edited })
		if !dangles && !edited {
			continue // the clusters changed, as when a policy is for those that are not yet ztp-done
		}
		s := cause(reference, lostAt, "Policy %s no longer reaches any cluster: %s", reach.Policy, end.why.Message).on(end.link, "").try("%s", end.why.Try)
		definedAt := run.DefinedAt[reach.Policy]
		untried := definedAt > 0 && definedAt+judge.Minute >= lostAt
		if untried {
			s.seen("it was changed at %s, and left the last cluster at %s", definedAt, lostAt)
		}
		fails := dangles && untried || !anyLeft && (untried || edited)
		if !fails {
			s.warning()
		}
		found = append(found, run.from(s, reach.Policy, end.link))
	}
	return found
}

func isMisconfigured(route history.Route) bool { return route.Misconfigured != "" }

func (d *diagnosis) isBound(policy string) bool {
	return slices.ContainsFunc(d.Clusters, func(c *judge.Cluster) bool { return c.Policy(policy) != nil && c.Policy(policy).Bound })
}

// lostAt returns when a policy left the last cluster that is still there, or Unset if it is on one or never was.
func (d *diagnosis) lostAt(policy string) history.Time {
	at := judge.Unset
	for _, c := range d.Clusters {
		switch p := c.Policy(policy); {
		case p == nil || !p.WasBound || c.Episode(judge.Removal).Start != judge.Unset:
		case p.Bound:
			return judge.Unset
		default:
			at = max(at, p.BoundAt)
		}
	}
	return at
}
