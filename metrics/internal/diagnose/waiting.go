package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// Wait is what some clusters wait for, in a run that is still going.
type Wait struct {
	// For completes "waiting for", and ends with the refusal if one is known.
	For string
	// First is one of the Clusters.
	First    string
	Clusters int
}

// Waits tells what the clusters that have not settled wait for, the most common first. It has no closing look to go by, so it names no cause but a refusal.
func Waits(run *judge.Run) (waits []Wait) {
	d := &diagnosis{Run: run}
	places := map[string]int{}
	for _, c := range run.Clusters {
		what := ReplaceName(cluster{c, d}.waitsFor(), c.Name)
		if what == "" {
			continue
		}
		at, known := places[what]
		if !known {
			at = len(waits)
			places[what] = at
			waits = append(waits, Wait{For: what, First: c.Name})
		}
		waits[at].Clusters++
	}
	slices.SortStableFunc(waits, func(a, b Wait) int { return b.Clusters - a.Clusters })
	return waits
}

// waitsFor returns "" for a cluster that has settled.
func (c cluster) waitsFor() string {
	state, _ := c.Assess()
	if state != result.Failed && c.Fight.Rounds > 0 && c.FightGoesOn() {
		return fmt.Sprintf("its policies to stop overwriting each other on %s", c.Fight.Object)
	}
	if state != result.Stalled {
		return ""
	}
	what := c.nextInLife()
	if what == "" {
		var refusal *history.Refused
		what, refusal = c.nextInRollout()
		if refusal != nil {
			return what + ": " + DescribeRefusal(*refusal)
		}
	}
	if refusal := c.refusal(func(history.Refused) bool { return true }); refusal != nil {
		return what + "; meanwhile " + DescribeRefusal(*refusal)
	}
	return what
}

// nextInLife returns "" for a cluster that is up, and at rest.
func (c cluster) nextInLife() string {
	switch {
	case c.Episode(judge.Removal).Start != judge.Unset:
		return "its removal to end"
	case c.Arrived == judge.Unset && c.Installed() == judge.Unset:
		return "its batch to be due"
	case c.Method == history.Pool:
		return "its claim to be served, or its lifetime to end"
	case c.Installed() == judge.Unset:
		return "its install to end"
	case c.Update.Stage != "":
		return "its node's update to end"
	case c.Available.Status != api.True:
		return "it to be Available"
	}
	return ""
}

// nextInRollout names the policy whose status a refusal holds up, or else the first that is not met.
func (c cluster) nextInRollout() (what string, refusal *history.Refused) {
	for _, own := range c.InTurn() {
		if c.Meets(own) || c.AwaitsStage(own) {
			continue
		}
		p := policy{Policy: own, cluster: c}
		refusal = p.refusalBehind(staleHop(p))
		if refusal != nil {
			return p.awaited(), refusal
		}
		what = cmp.Or(what, p.awaited())
	}
	switch {
	case what != "":
		return what, nil
	case c.Unfinished() != nil:
		return "its ClusterGroupUpgrade to end", nil
	case c.Platform().State != history.Complete, c.Stage().State == history.Running:
		return "its upgrade to end", nil
	case len(c.InTurn()) == 0:
		return "a policy to reach it", nil
	case slices.ContainsFunc(c.Policies, func(p *judge.Policy) bool { return p.Behind != nil }):
		return "a policy to be withdrawn", nil
	}
	return "TALM to label it ztp-done", nil
}

func (p policy) awaited() string {
	for hop := history.AtSpoke; hop < history.Hops && p.Behind == nil; hop++ {
		if p.States[hop] != api.Compliant {
			return fmt.Sprintf("policy %s to be Compliant in %s, where it is %s", p.Name, hop, p.show(hop))
		}
	}
	if p.Behind != nil {
		return fmt.Sprintf("policy %s to reach %s", p.Name, p.cluster.hopBehind(p.Policy, p.controllers()).name)
	}
	return fmt.Sprintf("policy %s to be evaluated again", p.Name)
}
