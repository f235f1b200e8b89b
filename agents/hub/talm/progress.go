package talm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const inProgress = "InProgress"

func (u *upgrade) batch() []string { return u.status.Plan[u.status.Progress.CurrentBatch-1] }

// nextBatch leaves it to the next pass to start the batch.
func (u *upgrade) nextBatch() {
	u.status.Progress.CurrentBatch++
	u.status.Progress.CurrentBatchStartedAt = 0
}

func (u *upgrade) startBatch() error {
	p := &u.status.Progress
	p.CurrentBatchStartedAt, p.Clusters = u.Now(), map[string]api.ClusterProgress{}
	for _, cluster := range u.batch() {
		p.Clusters[cluster] = api.ClusterProgress{State: "NotStarted"}
	}
	u.tell("CguStarted", fmt.Sprintf("batch index %d upgrade started", p.CurrentBatch))
	return u.cleanUpLastBatch()
}

// root returns the root of a policy in the plan. One that was deleted fails the pass.
func (u *upgrade) root(index int) (*kube.Object, error) {
	key := kube.Key{Namespace: u.status.Policies[index].Namespace, Name: u.status.Policies[index].Name}
	root := u.API.Get(api.Policy, key)
	if root == nil {
		return nil, fmt.Errorf("policy %s not found", key)
	}
	return root, nil
}

// progress is a pass over a CGU that has started.
func (u *upgrade) progress() (time.Duration, error) {
	p := &u.status.Progress
	p.CurrentBatch = max(1, p.CurrentBatch)
	if p.CurrentBatch > len(u.status.Plan) { // somebody edited the status
		return 0, errPanic
	}
	if p.CurrentBatchStartedAt == 0 {
		if err := u.startBatch(); err != nil {
			return 0, err
		}
	}
	if u.Now() > u.deadline() {
		return 0, u.giveUp()
	}
	waiting, err := u.advanceBatch()
	if err != nil {
		return 0, err
	}
	last := p.CurrentBatch == len(u.status.Plan)
	switch {
	case len(waiting) > 0:
	case last:
		return u.conclude()
	default:
		u.nextBatch()
		return atOnce, u.emptyPlacements()
	}
	after, err := u.remediate(waiting)
	if err == nil && !last && u.batchOverdue() {
		return atOnce, u.giveUpBatch()
	}
	return after, err
}

// routine returns the time until the next look that nothing prompts. The first is 5 minutes into the batch.
func (u *upgrade) routine() time.Duration {
	return cmp.Or(u.Left(u.status.Progress.CurrentBatchStartedAt.Add(atLeisure)), atLeisure)
}

// advanceBatch returns the clusters that are not yet complete, by the index of their current policy or template.
func (u *upgrade) advanceBatch() (waiting map[int][]string, err error) {
	p := &u.status.Progress
	p.Clusters = kube.Union(p.Clusters)
	waiting = map[int][]string{}
	advance := u.advance
	if u.rollsOutWorks() {
		advance = u.advanceWork
	}
	for _, cluster := range u.batch() {
		at := p.Clusters[cluster]
		if at.State == api.Completed {
			continue
		}
		at, err = advance(cluster, at)
		if err != nil {
			return nil, err
		}
		p.Clusters[cluster] = at
		if at.State != api.Completed {
			waiting[indexOf(at)] = append(waiting[indexOf(at)], cluster)
			continue
		}
		if err := u.complete(cluster); err != nil {
			return nil, err
		}
		if err := u.cleanUpCluster(cluster, api.View); err != nil {
			return nil, err
		}
	}
	return waiting, nil
}

func indexOf(at api.ClusterProgress) int {
	if at.WorkIndex != nil {
		return *at.WorkIndex
	}
	return at.PolicyIndex
}

// advance moves a cluster past every policy that it meets or is not listed by. It never goes back.
func (u *upgrade) advance(cluster string, at api.ClusterProgress) (api.ClusterProgress, error) {
	at.State = inProgress
	for ; at.PolicyIndex < len(u.status.Policies); at.PolicyIndex++ {
		root, err := u.root(at.PolicyIndex)
		if err != nil {
			return at, err
		}
		unmet, listed := needs(root, cluster)
		if unmet {
			at.FirstCompliantAt = 0
			return at, nil
		}
		// Even a soak of no time at all costs the cluster a pass.
		if soak, soaks := api.SoakOf(root); soaks && u.Release.Soak && listed {
			at.FirstCompliantAt = cmp.Or(at.FirstCompliantAt, u.Now())
			if u.Now().Sub(at.FirstCompliantAt) <= soak {
				return at, nil
			}
		}
		at.FirstCompliantAt = 0
	}
	return api.ClusterProgress{State: api.Completed, PolicyIndex: at.PolicyIndex}, nil
}

// remediate enforces each waiting cluster's current policy, and then approves its InstallPlans.
func (u *upgrade) remediate(waiting map[int][]string) (time.Duration, error) {
	indexes := slices.Sorted(maps.Keys(waiting))
	if u.rollsOutWorks() {
		for _, index := range indexes {
			if err := u.placeWorks(index, waiting[index]); err != nil {
				return 0, err
			}
		}
		return u.routine(), nil
	}
	for _, index := range indexes {
		if err := u.enforce(index, waiting[index]); err != nil {
			return 0, err
		}
	}
	after := u.routine()
	for _, index := range indexes {
		subscriptions := u.subscriptions(index)
		for _, cluster := range waiting[index] {
			soaking := u.status.Progress.Clusters[cluster].FirstCompliantAt != 0
			if soaking || subscriptions != nil && u.Release.PollInstallPlans {
				after = soon
			}
			if err := u.approvePlans(cluster, subscriptions); err != nil {
				return 0, err
			}
		}
	}
	return after, nil
}

// conclude ends a CGU whose last batch is complete, once the clusters of the earlier ones comply too.
// A rollout of ManifestWorks does not look back, so it succeeds although earlier batches timed out.
func (u *upgrade) conclude() (time.Duration, error) {
	for _, cluster := range slices.Concat(u.status.Plan[:len(u.status.Plan)-1]...) {
		for index := range u.status.Policies {
			root, err := u.root(index)
			if err != nil {
				return 0, err
			}
			if unmet, _ := needs(root, cluster); unmet {
				return u.routine(), nil
			}
		}
	}
	u.tell("CguSuccess", fmt.Sprintf("all clusters in the batch index %d are compliant with managed policies", u.status.Progress.CurrentBatch))
	if u.rollsOutWorks() {
		return 0, u.finish(rolledOut)
	}
	return 0, u.finish(remediated)
}
