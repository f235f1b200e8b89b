// Package jobs stands in for the Job controller and the kubelet, for the two Jobs that TALM has an SNO run.
// No other Job runs.
package jobs

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

// Agent runs on each SNO.
var Agent = reconcile.Agent{Name: "job-runner", Start: start}

// lasts holds the hop that each Job takes.
var lasts = map[kube.Key]timing.Hop{api.PrecacheJob: timing.Precache, api.BackupJob: timing.Backup}

type jobSpec struct {
	DeadlineSeconds int64 `json:"activeDeadlineSeconds"`
}

type runner struct {
	*reconcile.Env
	// pods holds the UID of each Job whose pod it has started. A reboot loses the pods.
	pods map[kube.Key]types.UID
}

var watches = []reconcile.Watch{
	reconcile.Self(api.Job).Where(func(c kube.Change) bool { return lasts[c.Latest().Key()] != "" && reconcile.NotStatus(c) }),
}

func start(env *reconcile.Env) []reconcile.Controller {
	r := &runner{Env: env}
	return []reconcile.Controller{{Reconcile: r.run, Watches: watches}}
}

func (r *runner) run(key kube.Key) (time.Duration, error) {
	job := r.API.Get(api.Job, key)
	if !job.Live() {
		return 0, nil
	}
	status := kube.As[api.JobStatus](job.Status)
	if status.StartTime == 0 {
		return r.startPod(job)
	}
	if status.Active == 0 {
		return 0, nil
	}
	takes, late := r.runTime(job)
	switch left := r.Left(status.StartTime.Add(takes)); {
	case r.pods[key] != job.UID: // the Job gets one try
		return 0, r.fail(job, api.BackoffLimitExceeded, "Job has reached the specified backoff limit")
	case left > 0:
		return left, nil
	case late:
		return 0, r.fail(job, api.DeadlineExceeded, "Job was active longer than specified deadline")
	case key == api.PrecacheJob && r.World.Has(plan.PrecacheFailed, r.Cluster):
		return 0, r.fail(job, api.BackoffLimitExceeded, "Job has reached the specified backoff limit")
	}
	done := api.JobStatus{StartTime: status.StartTime, CompletionTime: r.Now(), Succeeded: 1}
	return 0, r.end(job, done, "CompletionsReached", "Reached expected number of succeeded pods", "SuccessCriteriaMet", "Complete")
}

func (r *runner) startPod(job *kube.Object) (time.Duration, error) {
	if r.pods == nil {
		r.pods = map[kube.Key]types.UID{}
	}
	r.pods[job.Key()] = job.UID
	takes, _ := r.runTime(job)
	return max(takes, time.Millisecond), reconcile.Err(r.API.SetStatus(job, kube.Of(api.JobStatus{StartTime: r.Now(), Active: 1})))
}

// runTime returns how long a Job is active, and whether its deadline is what ends it.
func (r *runner) runTime(job *kube.Object) (d time.Duration, late bool) {
	takes := r.Takes(lasts[job.Key()])
	if deadline := kube.As[jobSpec](job.Spec).DeadlineSeconds; deadline > 0 && float64(deadline) < takes.Seconds() {
		return time.Duration(deadline) * time.Second, true
	}
	return takes, false
}

func (r *runner) fail(job *kube.Object, reason, message string) error {
	failed := api.JobStatus{StartTime: kube.As[api.JobStatus](job.Status).StartTime, Failed: 1}
	return r.end(job, failed, reason, message, "FailureTarget", "Failed")
}

// end writes a last status. A server wants two conditions for each outcome.
func (r *runner) end(job *kube.Object, status api.JobStatus, reason, message string, conditions ...string) error {
	for _, condition := range conditions {
		status.Conditions = status.Conditions.Set(r.Now(), condition, api.True, reason, message)
	}
	return reconcile.Err(r.API.SetStatus(job, kube.Of(status)))
}
