package talm

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// errand is a Job that TALM has clusters run before an upgrade. The hub reaches it through actions and views alone.
// Those carry no label of the CGU, so their answers wake nothing.
type errand struct {
	name             string // in the names of its actions and views
	title            string // in messages
	condition        string
	completed        string // the condition's reason when every cluster succeeded
	timedOut         api.JobState
	job              kube.Key
	account, binding string
	views            []string // all that it may make
	actions          []string // those that create something
}

// errUnreadable is the answer of a view that has none yet, or one that TALM does not expect.
var errUnreadable = errors.New("the view tells nothing")

// visit is one errand on one cluster.
type visit struct {
	*upgrade
	*errand
	cluster string
}

func (v visit) viewKey(name string) kube.Key {
	return kube.Key{Namespace: v.cluster, Name: "view-" + v.name + "-" + name}
}

func (v visit) actionKey(name string) kube.Key {
	return kube.Key{Namespace: v.cluster, Name: v.name + "-" + name}
}

func (v visit) hasView(name string) bool { return v.API.Get(api.View, v.viewKey(name)) != nil }

func (v visit) newView(name, resource string, target kube.Key, interval int) *kube.Object {
	scope := api.ViewScope{Resource: resource, Namespace: target.Namespace, Name: target.Name, Interval: interval}
	return api.View.New(v.cluster, v.viewKey(name).Name).WithSpec(kube.Of(api.ViewSpec{Scope: scope}))
}

func (v visit) newAction(name, actionType string, work api.ActionWork) *kube.Object {
	return api.Action.New(v.cluster, v.actionKey(name).Name).WithSpec(kube.Of(api.ActionSpec{ActionType: actionType, Kube: work}))
}

func (v visit) creation(name string, o *kube.Object) *kube.Object {
	return v.newAction(name+"-create", "Create", api.ActionWork{Resource: strings.ToLower(o.Kind), Namespace: o.Namespace, Template: kube.OfObject(o)})
}

func (v visit) deleteViews(names ...string) error {
	for _, name := range names {
		if err := v.API.Delete(v.API.Get(api.View, v.viewKey(name))); err != nil {
			return err
		}
	}
	return nil
}

// clearCluster asks the cluster to delete the Job's namespace and its rights.
func (v visit) clearCluster() error {
	return v.API.Ensure(
		v.newAction("ns-delete", "Delete", api.ActionWork{Resource: "namespace", Name: v.job.Namespace}),
		v.newAction("crb-delete", "Delete", api.ActionWork{Resource: "clusterrolebinding", Name: v.binding}),
	)
}

// wrapUp follows a Job that succeeded.
func (v visit) wrapUp() error {
	if err := v.deleteViews(v.views...); err != nil {
		return err
	}
	return v.clearCluster()
}

// reset removes what an earlier attempt may have left.
func (v visit) reset() error {
	for _, name := range v.actions {
		if err := v.API.Delete(v.API.Get(api.Action, v.actionKey(name+"-create"))); err != nil {
			return err
		}
	}
	return v.wrapUp()
}

// look returns what a view shows, or nil if the view or its object does not exist.
func (v visit) look(name string) (*kube.Object, error) {
	view := v.API.Get(api.View, v.viewKey(name))
	if view == nil {
		return nil, nil
	}
	status := kube.As[api.ResultStatus](view.Status)
	switch processing := status.Conditions.Get("Processing"); {
	case processing.Status == api.True:
		return kube.ObjectOf(status.Result)
	case strings.HasSuffix(processing.Message, "not found"):
		return nil, nil
	}
	return nil, errUnreadable
}

// startJob has the cluster make the Job, or reads the Job if its view shows it.
func (v visit) startJob(deadline time.Duration, interval int) (api.JobState, error) {
	job, err := v.look("job")
	if err != nil {
		return api.JobStarting, err
	}
	if job != nil {
		return v.stateOf(job, api.JobStarting)
	}
	if err := v.deleteViews("job"); err != nil { // a new view is answered at once
		return api.JobStarting, err
	}
	return api.JobStarting, v.API.Ensure(v.creation("job", v.newJob(deadline)), v.newView("job", "jobs", v.job, interval))
}

// followJob reads a Job that was seen to run. The view of a silent cluster goes on showing it so.
func (v visit) followJob() (api.JobState, error) {
	job, _ := v.look("job") // with an error there is no Job either
	if job == nil {
		return api.JobActive, errUnreadable
	}
	state, err := v.stateOf(job, api.JobActive)
	if state == api.JobActive && !isAvailable(v.API.Get(api.ManagedCluster, kube.Key{Name: v.cluster})) {
		return state, fmt.Errorf("cluster %s is unavailable", v.cluster)
	}
	return state, err
}

func (v visit) stateOf(job *kube.Object, current api.JobState) (api.JobState, error) {
	status := kube.As[api.JobStatus](job.Status)
	switch failure := status.Conditions.Get("Failed").Reason; {
	case status.Active > 0:
		return api.JobActive, nil
	case status.Succeeded > 0:
		return api.JobSucceeded, nil
	case failure == api.DeadlineExceeded:
		return v.timedOut, nil
	case failure == api.BackoffLimitExceeded:
		return api.JobUnrecoverable, nil
	}
	return current, errUnreadable
}

// untilStep returns how long the clusters must wait for their next step, or zero if they may take it now.
// The real TALM takes one at every pass, however soon, and so races with the answers to its views.
func (u *upgrade) untilStep() time.Duration {
	if last, stepped := u.stepped[u.cgu.Key()]; stepped && u.Left(last.Add(soon)) > 0 {
		return u.Left(last.Add(soon))
	}
	u.stepped[u.cgu.Key()] = u.Now()
	return 0
}

// stepAll takes each cluster whose Job has not ended one step on. A cluster without a state is at the first.
func (u *upgrade) stepAll(e *errand, planned []string, states map[string]api.JobState, first api.JobState, step func(visit, api.JobState) api.JobState) {
	for _, cluster := range planned {
		state := cmp.Or(states[cluster], first)
		if state != api.JobSucceeded && !state.Failed() {
			states[cluster] = step(visit{u, e, cluster}, state)
		}
	}
	u.sumUp(e, states)
}

// sumUp sets an errand's condition. It is True once every cluster is through, unless all failed.
func (u *upgrade) sumUp(e *errand, states map[string]api.JobState) {
	var good, failed int
	for _, state := range states {
		if state == api.JobSucceeded {
			good++
		} else if state.Failed() || state == api.JobNotStarted {
			failed++
		}
	}
	switch len(states) {
	case good:
		u.set(e.condition, api.True, e.completed, e.title+" is completed for all clusters")
	case failed:
		u.set(e.condition, api.False, api.FailedForAll, e.title+" failed for all clusters")
	case good + failed:
		u.set(e.condition, api.True, api.PartiallyDone, fmt.Sprintf("%s failed for %d clusters", e.title, failed))
	default:
		u.set(e.condition, api.False, inProgress, fmt.Sprintf("%s in progress for %d clusters", e.title, len(states)-good-failed))
	}
	if u.status.Conditions.IsTrue(e.condition) {
		delete(u.stepped, u.cgu.Key())
	}
}

func succeeded(clusters []string, states map[string]api.JobState) (left []string) {
	for _, cluster := range clusters {
		if states[cluster] == api.JobSucceeded {
			left = append(left, cluster)
		}
	}
	return left
}

// cleanUpErrands removes what the Jobs that did not succeed have left, which stays until now for people to look at.
func (u *upgrade) cleanUpErrands() error {
	if u.status.Precaching != nil {
		if err := u.resetFailed(precaching, u.status.Precaching.Clusters); err != nil {
			return err
		}
	}
	if u.status.Backup != nil {
		return u.resetFailed(backup, u.status.Backup.Clusters)
	}
	return nil
}

func (u *upgrade) resetFailed(e *errand, states map[string]api.JobState) error {
	for _, cluster := range kube.Keys(states) {
		if states[cluster] == api.JobSucceeded {
			continue
		}
		if err := (visit{u, e, cluster}).reset(); err != nil {
			return err
		}
	}
	return nil
}
