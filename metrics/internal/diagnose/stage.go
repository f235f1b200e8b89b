package diagnose

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// stage is where in its life a cluster is stuck.
type stage int

const (
	claiming stage = iota
	installing
	away // installed, and not steadily Available
	up
)

func (c cluster) stage() stage {
	switch {
	case c.Method == history.Pool:
		return claiming
	case c.Installed() == judge.Unset, c.Arrived == judge.Unset:
		return installing
	case c.Available.Status != api.True, c.Flaps() >= flapping && c.LeaseSkewed():
		return away
	}
	return up
}

// while keeps a rule to one stage.
func while(wanted stage, find func(cluster) *symptom) func(cluster) *symptom {
	return func(c cluster) *symptom {
		if c.stage() != wanted {
			return nil
		}
		return find(c)
	}
}

// unavailable completes the cause of a cluster that is away.
func (c cluster) unavailable(s *symptom) *symptom {
	return c.withRollout(s.on(history.Ref{Kind: api.ManagedCluster.Name, Name: c.Name}, "status.conditions"))
}
