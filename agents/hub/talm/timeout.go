package talm

import (
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
)

func (u *upgrade) deadline() clock.Time {
	return u.status.Progress.StartedAt.Add(u.spec.Strategy.Duration())
}

// batchOverdue reports whether the batch has used its share of the time that was left when it began.
func (u *upgrade) batchOverdue() bool {
	p := &u.status.Progress
	share := u.deadline().Sub(p.CurrentBatchStartedAt) / time.Duration(len(u.status.Plan)-p.CurrentBatch+1)
	return u.Now().Sub(p.CurrentBatchStartedAt) > share
}

// giveUpBatch ends a batch that is not the last. Its clusters stay in the placements until a later batch completes.
func (u *upgrade) giveUpBatch() error {
	// TALM counts batches, although a canary that complied has none.
	canary := u.status.Progress.CurrentBatch <= len(u.spec.Strategy.Canaries)
	if !canary || u.Release.ListsLateCanaries {
		if err := u.recordTimeouts(); err != nil {
			return err
		}
	}
	switch {
	case canary:
		return u.finish(u.tooLong(" on canary clusters"))
	case u.spec.BatchTimeoutAction == "Abort":
		return u.finish(u.tooLong(" on some clusters"))
	}
	u.nextBatch()
	return nil
}

func (u *upgrade) giveUp() error {
	if err := u.recordTimeouts(); err != nil {
		return err
	}
	return u.finish(u.tooLong(""))
}

// recordTimeouts lists the batch's clusters that began and did not complete.
func (u *upgrade) recordTimeouts() error {
	u.status.Clusters = slices.Clip(u.status.Clusters)
	for _, cluster := range u.batch() {
		at := u.status.Progress.Clusters[cluster]
		if at.State != inProgress {
			continue
		}
		state := api.ClusterState{Name: cluster, State: api.ClusterTimedOut}
		if u.rollsOutWorks() {
			state.CurrentWork = u.currentWork(cluster, at)
		} else if at.PolicyIndex < len(u.status.Policies) {
			state.CurrentPolicy = &api.CurrentPolicy{Name: u.status.Policies[at.PolicyIndex].Name, Status: api.NonCompliant}
		}
		u.status.Clusters = append(u.status.Clusters, state)
		if err := u.cleanUpCluster(cluster, api.View, api.Action); err != nil {
			return err
		}
	}
	return nil
}
