package talm

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// ending is the reason and message of the conditions that end a CGU.
type ending struct{ progressing, succeeded verdict }

type verdict struct{ reason, message string }

const noneCompleted = "No clusters available for remediation after filtering out non-completed clusters from blocking CGUs"

var (
	allMet      = verdict{api.Completed, "All clusters are compliant with all the managed policies"}
	remediated  = ending{allMet, allMet}
	nothingToDo = ending{allMet, verdict{api.Completed, "All clusters already compliant with the specified managed policies"}}
	noneLeft    = ending{verdict{api.Completed, noneCompleted}, verdict{"Failed", noneCompleted}}
)

func tooLong(where string) ending {
	late := verdict{"TimedOut", "Policy remediation took too long" + where}
	return ending{late, late}
}

func (u *upgrade) finish(e ending) error {
	u.set(api.Progressing, api.False, e.progressing.reason, e.progressing.message)
	u.set(api.Succeeded, api.StatusOf(e.succeeded.reason == api.Completed), e.succeeded.reason, e.succeeded.message)
	u.tell("Cgu"+e.succeeded.reason, "finished: "+e.succeeded.message)
	u.status.Progress = api.CGUProgress{StartedAt: u.status.Progress.StartedAt, CompletedAt: u.Now()}
	if deleteObjects := u.spec.Actions.AfterCompletion.DeleteObjects; deleteObjects != nil && !*deleteObjects {
		return nil
	}
	return u.cleanUp()
}

// generated finds, kind by kind in the order of deletion, the objects that a CGU made.
var generated = func() (indexes []*kube.Index) {
	for _, kind := range []*kube.Kind{api.PlacementBinding, api.PlacementRule, api.Policy, api.View, api.Action} {
		indexes = append(indexes, &kube.Index{Kind: kind, Values: func(o *kube.Object) []string {
			if key := upgradeOf(o); key.Name != "" && !api.IsReplica(o) {
				return []string{key.String()}
			}
			return nil
		}})
	}
	return indexes
}()

// cleanUp deletes all that the CGU made.
func (u *upgrade) cleanUp() error {
	for _, index := range generated {
		if err := u.discard(index.Kind, u.API.Find(index, u.cgu.Key().String())); err != nil {
			return err
		}
	}
	return nil
}

// cleanUpCluster deletes what the CGU made, of some kinds, in a cluster's namespace.
func (u *upgrade) cleanUpCluster(cluster string, kinds ...*kube.Kind) error {
	for _, kind := range kinds {
		own := slices.DeleteFunc(u.API.List(kind, cluster), func(o *kube.Object) bool { return upgradeOf(o) != u.cgu.Key() })
		if err := u.discard(kind, own); err != nil {
			return err
		}
	}
	return nil
}

// discard deletes the CGU's objects: with one request for each namespace or, in some releases, one by one.
func (u *upgrade) discard(kind *kube.Kind, objects []*kube.Object) error {
	if !u.Release.DeleteOneByOne {
		objects = slices.CompactFunc(objects, func(a, b *kube.Object) bool { return a.Namespace == b.Namespace })
		for i, o := range objects {
			objects[i] = u.newObject(kind, kube.Key{Namespace: o.Namespace})
		}
	}
	return u.API.Delete(objects...)
}
