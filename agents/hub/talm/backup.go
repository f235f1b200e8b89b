package talm

import (
	"cmp"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// How long a cluster's backup Job may run, and how long TALM waits for all of them.
const backupJobLimit, backupLimit = 8 * time.Minute, 20 * time.Minute

var backup = &errand{
	name: "backup", title: "Backup", condition: api.BackupSucceeded, completed: "BackupCompleted", timedOut: api.BackupTimeout,
	job: api.BackupJob, account: "backup-agent", binding: "backup-agent",
	views: []string{"job", "namespace"}, actions: []string{"ns", "sa", "crb", "job"},
}

// backUp takes all the planned clusters a step further. It returns when to look again, or zero if the CGU may go on.
func (u *upgrade) backUp(planned []string) time.Duration {
	if u.spec.Backup && len(planned) > 0 && !u.status.Conditions.IsTrue(api.BackupSucceeded) {
		if left := u.untilStep(); left > 0 {
			return left
		}
		u.stepBackup(planned)
	}
	if u.status.Backup != nil && !u.status.Conditions.IsTrue(api.BackupSucceeded) { // for good, if it failed on every cluster
		return soon
	}
	return 0
}

func (u *upgrade) stepBackup(planned []string) {
	before := cmp.Or(u.status.Backup, &api.BackupStatus{StartedAt: u.Now()})
	states := kube.Copy(before.Clusters)
	u.status.Backup = &api.BackupStatus{StartedAt: before.StartedAt, Clusters: states}
	u.stepAll(backup, planned, states, api.JobPreparing, visit.nextOfBackup)
}

func (v visit) nextOfBackup(state api.JobState) api.JobState {
	next, err := v.backUpFrom(state)
	if next == api.JobSucceeded {
		err = v.wrapUp()
	}
	if err != nil { // unlike pre-caching, it tries again until its time is up
		next = state
	}
	if next != api.JobSucceeded && !next.Failed() && v.Now().Sub(v.status.Backup.StartedAt) > backupLimit {
		return api.BackupTimeout
	}
	return next
}

func (v visit) backUpFrom(state api.JobState) (api.JobState, error) {
	switch state {
	case api.JobPreparing:
		return api.JobStarting, v.reset()
	case api.JobActive:
		return v.followJob()
	}
	namespace, err := v.look("namespace")
	if err != nil {
		return state, err
	}
	if namespace == nil {
		return state, v.API.Ensure(append(v.groundwork(), v.newView("namespace", "namespaces", kube.Key{Name: v.job.Namespace}, 0))...)
	}
	return v.startJob(backupJobLimit, 0)
}
