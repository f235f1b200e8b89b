package observe

import (
	"cmp"
	"slices"
	"sync"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// standing is where one cluster stands in a CGU.
type standing struct{ state, policy, work, reason, message string }

func (o *Observer) cguChange(c kube.Change) {
	o.userCGUChange(c)
	before, after := standings(c.Old), standings(c.New)
	order := sync.OnceValue(func() []string { return orderOf(kube.As[api.CGUStatus](c.Latest().Status)) })
	for _, cluster := range moved(before, after) {
		now := after[cluster]
		record := &history.CGU{Object: history.RefOf(c.Latest()), State: cmp.Or(now.state, history.Gone), Policy: now.policy, Work: now.work, Reason: now.reason, Message: now.message}
		if now.state != before[cluster].state {
			record.Order = order()
		}
		o.emit(cluster, record)
	}
}

// moved returns the clusters whose standing differs, in order. Of a large CGU's, a write moves only a few.
func moved(before, after map[string]standing) (clusters []string) {
	for cluster, now := range after {
		if now != before[cluster] {
			clusters = append(clusters, cluster)
		}
	}
	for cluster := range before {
		if _, stays := after[cluster]; !stays {
			clusters = append(clusters, cluster)
		}
	}
	slices.Sort(clusters)
	return clusters
}

// orderOf returns the policies that a CGU is to remediate.
func orderOf(status *api.CGUStatus) (order []string) {
	for _, ref := range status.Policies {
		order = append(order, api.ReplicaName(kube.Key{Namespace: ref.Namespace, Name: ref.Name}))
	}
	return order
}

func standings(cgu *kube.Object) map[string]standing {
	if cgu == nil {
		return nil
	}
	spec, status := kube.As[api.CGUSpec](cgu.Spec), kube.As[api.CGUStatus](cgu.Status)
	all, clusters := overall(status), map[string]standing{}
	for _, cluster := range append(slices.Concat(status.Plan...), spec.Clusters...) {
		clusters[cluster] = all
	}
	policy := func(index int) string {
		if index < 0 || index >= len(status.Policies) {
			return ""
		}
		return api.ReplicaName(kube.Key{Namespace: status.Policies[index].Namespace, Name: status.Policies[index].Name})
	}
	for cluster, at := range status.Progress.Clusters {
		if status.Conditions.IsTrue(api.Progressing) {
			clusters[cluster] = standing{state: history.Running, policy: policy(at.PolicyIndex), work: workAt(spec, at)}
		}
	}
	for _, ended := range status.Clusters {
		clusters[ended.Name] = standing{state: history.Complete}
		if ended.State != history.Complete {
			current := slices.IndexFunc(status.Policies, func(ref api.Ref) bool { return ended.CurrentPolicy != nil && ref.Name == ended.CurrentPolicy.Name })
			clusters[ended.Name] = standing{state: history.TimedOut, policy: policy(current)}
		}
		if ended.State != history.Complete && ended.CurrentWork != nil {
			clusters[ended.Name] = standing{state: history.TimedOut, work: ended.CurrentWork.Name, message: whyNotApplied(ended.CurrentWork.Status)}
		}
	}
	if status.Precaching != nil {
		leaveOut(clusters, status.Precaching.Clusters, history.PreCaching)
	}
	if status.Backup != nil {
		leaveOut(clusters, status.Backup.Clusters, history.BackingUp)
	}
	return clusters
}

func workAt(spec *api.CGUSpec, at api.ClusterProgress) string {
	if at.WorkIndex == nil || *at.WorkIndex < 0 || *at.WorkIndex >= len(spec.WorkTemplates) {
		return ""
	}
	return spec.WorkTemplates[*at.WorkIndex]
}

// leaveOut marks the clusters whose Job failed, which TALM drops from its plan.
func leaveOut(clusters map[string]standing, jobs map[string]api.JobState, reason string) {
	for cluster, state := range jobs {
		if state.Failed() {
			clusters[cluster] = standing{state: history.LeftOut, reason: reason, message: string(state)}
		}
	}
}

// overall is the standing of the clusters that a CGU says nothing particular about.
func overall(status *api.CGUStatus) standing {
	selected, validated, progressing := status.Conditions.Get(api.ClustersSelected), status.Conditions.Get(api.Validated), status.Conditions.Get(api.Progressing)
	spec, precaching, backup := status.Conditions.Get(api.PrecacheSpecValid), status.Conditions.Get(api.PrecachingSucceeded), status.Conditions.Get(api.BackupSucceeded)
	switch succeeded := status.Conditions.Get(api.Succeeded); {
	case succeeded.Status == api.True:
		return standing{state: history.Complete}
	case succeeded.Status == api.False:
		return standing{state: history.TimedOut, reason: succeeded.Reason, message: succeeded.Message}
	case selected.Status == api.False:
		return standing{state: history.Waiting, reason: selected.Reason, message: selected.Message}
	case validated.Status == api.False:
		return standing{state: history.Invalid, reason: validated.Reason, message: validated.Message}
	case spec.Status == api.False:
		return standing{state: history.Invalid, reason: spec.Reason, message: spec.Message}
	case precaching.Status == api.False:
		return standing{state: history.Waiting, reason: history.PreCaching}
	case backup.Status == api.False:
		return standing{state: history.Waiting, reason: history.BackingUp}
	case progressing.Status == api.False:
		return standing{state: history.Waiting, reason: progressing.Reason, message: progressing.Message}
	case progressing.Status == api.True:
		return standing{state: history.Waiting, reason: history.EarlierBatch, message: "the cluster's batch has not begun"}
	}
	return standing{state: history.Created}
}
