package rehearsed

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// Standing tells how far a cluster has come with its policies.
func Standing(run *judge.Run, cluster string) (s change.Standing) {
	c := run.Cluster(cluster)
	if c.Episode(judge.Removal).Start != judge.Unset {
		return s
	}
	s.Moving = c.Available.Status != api.True || c.Update.Stage != "" && c.Update.Stage != history.Paused
	for _, p := range c.Policies {
		s.Moving = s.Moving || p.Behind != nil
	}
	for _, p := range c.InTurn() {
		s.Moving = s.Moving || !hopsAgree(p)
		if root := run.Roots[p.Name]; !root.Enforced && !p.Compliant() {
			s.Unmet = append(s.Unmet, change.Policy{Name: p.Name, Definition: root})
		}
	}
	return s
}

// hopsAgree reports whether the root's entry, which TALM reads, says what the SNO does.
func hopsAgree(p *judge.Policy) bool {
	state := p.States[history.AtRoot]
	if state == "" || p.States[history.AtSpoke] != state || p.States[history.AtReplica] != state {
		return false
	}
	return state != api.Compliant || p.Compliant()
}
