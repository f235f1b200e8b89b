package talm

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// ending is the reason and message of the conditions that end a CGU.
type ending struct{ progressing, succeeded verdict }

type verdict struct{ reason, message string }

var (
	allMet       = verdict{api.Completed, "All clusters are compliant with all the managed policies"}
	remediated   = ending{allMet, allMet}
	nothingToDo  = ending{allMet, verdict{api.Completed, "All clusters already compliant with the specified managed policies"}}
	allRolledOut = verdict{api.Completed, "All manifestworks rolled out successfully on all clusters"}
	rolledOut    = ending{allRolledOut, allRolledOut}
)

func noneLeft(why string) ending {
	message := "No clusters available for remediation " + why
	return ending{verdict{api.Completed, message}, verdict{"Failed", message}}
}

func (u *upgrade) tooLong(where string) ending {
	what := "Policy remediation"
	if u.rollsOutWorks() {
		what = "Manifestwork rollout"
	}
	late := verdict{"TimedOut", what + " took too long" + where}
	return ending{late, late}
}

func (u *upgrade) finish(e ending) error {
	u.set(api.Progressing, api.False, e.progressing.reason, e.progressing.message)
	u.set(api.Succeeded, api.StatusOf(e.succeeded.reason == api.Completed), e.succeeded.reason, e.succeeded.message)
	u.tell("Cgu"+e.succeeded.reason, "finished: "+e.succeeded.message)
	u.status.Progress = api.CGUProgress{StartedAt: u.status.Progress.StartedAt, CompletedAt: u.Now()}
	if !u.deletesObjects() {
		return nil
	}
	if err := u.cleanUp(); err != nil {
		return err
	}
	return u.cleanUpErrands()
}

func (u *upgrade) deletesObjects() bool {
	deleteObjects := u.spec.Actions.AfterCompletion.DeleteObjects
	return deleteObjects == nil || *deleteObjects
}

// letGo cleans up after a CGU that is being deleted.
func (u *upgrade) letGo() error {
	if err := u.cleanUp(); err != nil {
		return err
	}
	if !u.status.Ended() || !u.deletesObjects() {
		if err := u.cleanUpErrands(); err != nil {
			return err
		}
	}
	return u.API.RemoveFinalizer(u.cgu, finalizer)
}

// generated finds, kind by kind in the order of deletion, the objects that a CGU made.
var generated = func() (indexes []*kube.Index) {
	for _, kind := range []*kube.Kind{api.PlacementBinding, api.PlacementRule, api.Policy, api.View, api.Action, api.ManifestWork} {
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
			objects[i] = kind.New(o.Namespace, "").WithLabels(u.ownLabels())
		}
	}
	return u.API.Delete(objects...)
}
