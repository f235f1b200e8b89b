package talm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const (
	inProgress = "InProgress"
	tooLong    = "Policy remediation took too long"
)

func (u *upgrade) startBatch(number int) {
	p := &u.status.Progress
	p.CurrentBatch, p.CurrentBatchStartedAt, p.Clusters = number, u.Now(), map[string]api.ClusterProgress{}
	for _, cluster := range u.status.Plan[number-1] {
		p.Clusters[cluster] = api.ClusterProgress{State: "NotStarted"}
	}
	u.tell("CguStarted", fmt.Sprintf("batch index %d upgrade started", number))
}

func (u *upgrade) root(index int) *kube.Object {
	ref := u.status.Policies[index]
	return u.API.Get(api.Policy, kube.Key{Namespace: ref.Namespace, Name: ref.Name})
}

func (u *upgrade) progress() (time.Duration, error) {
	p, after := &u.status.Progress, atLeisure
	if p.CurrentBatch < 1 || p.CurrentBatch > len(u.status.Plan) { // somebody edited the status
		return u.begin()
	}
	p.Clusters = maps.Clone(p.Clusters)
	unfinished := map[int][]string{}
	for _, cluster := range kube.Keys(p.Clusters) {
		at := p.Clusters[cluster]
		if at.State == api.Completed {
			continue
		}
		at = u.advance(cluster, at)
		p.Clusters[cluster] = at
		if at.State == api.Completed {
			if err := u.complete(cluster); err != nil {
				return 0, err
			}
		} else {
			unfinished[at.PolicyIndex] = append(unfinished[at.PolicyIndex], cluster)
		}
		if at.FirstCompliantAt != 0 { // it is soaking
			after = soon
		}
	}
	if ended, err := u.endBatch(len(unfinished) == 0); ended || err != nil {
		return atOnce, err
	}
	for _, index := range slices.Sorted(maps.Keys(unfinished)) {
		if err := u.enforce(index, unfinished[index]); err != nil {
			return 0, err
		}
		for _, cluster := range unfinished[index] {
			awaited, err := u.approvePlans(index, cluster)
			if err != nil {
				return 0, err
			}
			if awaited && u.Release.PollInstallPlans {
				after = soon
			}
		}
	}
	return after, nil
}

// advance moves a cluster past every policy that it meets or is not listed by. It never goes back.
func (u *upgrade) advance(cluster string, at api.ClusterProgress) api.ClusterProgress {
	at.State = inProgress
	for ; at.PolicyIndex < len(u.status.Policies); at.PolicyIndex++ {
		root := u.root(at.PolicyIndex)
		unmet, listed := needs(root, cluster)
		if unmet {
			at.FirstCompliantAt = 0
			return at
		}
		if soak, _ := strconv.Atoi(root.Annotations["ran.openshift.io/soak-seconds"]); soak > 0 && listed && u.Release.Soak {
			at.FirstCompliantAt = cmp.Or(at.FirstCompliantAt, u.Now())
			if u.Now().Sub(at.FirstCompliantAt) <= time.Duration(soak)*time.Second {
				return at
			}
		}
		at.FirstCompliantAt = 0
	}
	return api.ClusterProgress{State: api.Completed, PolicyIndex: at.PolicyIndex}
}

// endBatch goes on to the next batch, or ends the CGU, if this batch is finished or out of time.
func (u *upgrade) endBatch(finished bool) (ended bool, err error) {
	p := &u.status.Progress
	left := len(u.status.Plan) - p.CurrentBatch
	deadline := p.StartedAt.Add(time.Duration(cmp.Or(u.spec.Strategy.Timeout, api.DefaultTimeout)) * time.Minute)
	switch share := deadline.Sub(p.CurrentBatchStartedAt) / time.Duration(left+1); {
	case finished && left == 0 && u.earlierBatchesComply():
		u.tell("CguSuccess", fmt.Sprintf("all clusters in the batch index %d are compliant with managed policies", p.CurrentBatch))
		return true, u.finish(true, "All clusters are compliant with all the managed policies")
	case finished && left > 0:
	case u.Now().Sub(p.CurrentBatchStartedAt) <= share:
		return false, nil
	default:
		u.recordTimeouts()
		switch {
		case slices.Contains(u.spec.Strategy.Canaries, u.status.Plan[p.CurrentBatch-1][0]):
			return true, u.finish(false, tooLong+" on canary clusters")
		case left == 0:
			return true, u.finish(false, tooLong)
		case strings.EqualFold(u.spec.BatchTimeoutAction, "Abort"):
			return true, u.finish(false, tooLong+" on some clusters")
		}
	}
	u.startBatch(p.CurrentBatch + 1)
	return true, u.emptyPlacements()
}

func (u *upgrade) earlierBatchesComply() bool {
	for _, cluster := range slices.Concat(u.status.Plan[:len(u.status.Plan)-1]...) {
		for index := range u.status.Policies {
			if unmet, _ := needs(u.root(index), cluster); unmet {
				return false
			}
		}
	}
	return true
}

func (u *upgrade) recordTimeouts() {
	u.status.Clusters = slices.Clip(u.status.Clusters)
	for _, cluster := range kube.Keys(u.status.Progress.Clusters) {
		if at := u.status.Progress.Clusters[cluster]; at.State != api.Completed {
			current := &api.CurrentPolicy{Name: u.status.Policies[at.PolicyIndex].Name, Status: api.NonCompliant}
			u.status.Clusters = append(u.status.Clusters, api.ClusterState{Name: cluster, State: "timedout", CurrentPolicy: current})
		}
	}
}
