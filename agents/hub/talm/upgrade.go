package talm

import (
	"fmt"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const finalizer = "ran.openshift.io/cleanup-finalizer"

// upgrade is one pass over one CGU.
type upgrade struct {
	manager
	cgu    *kube.Object
	spec   *api.CGUSpec
	status api.CGUStatus
	events [][2]string // reason and message, recorded once the status is written
}

func (m manager) reconcile(key kube.Key) (after time.Duration, err error) {
	cgu := m.API.Get(api.CGU, key)
	if cgu == nil {
		return 0, nil
	}
	u := &upgrade{manager: m, cgu: cgu, spec: kube.As[api.CGUSpec](cgu.Spec), status: *kube.As[api.CGUStatus](cgu.Status)}
	if cgu.Deleting() {
		if err = u.cleanUp(); err != nil {
			return 0, err
		}
		return 0, m.API.RemoveFinalizer(cgu, finalizer)
	}
	if u.cgu, err = m.API.AddFinalizer(cgu, finalizer); err != nil {
		return 0, err
	}
	switch conditions := u.status.Conditions; {
	case conditions.Get(api.Succeeded).Status != "":
		return 0, nil
	case conditions.IsTrue(api.Progressing):
		after, err = u.progress()
	default:
		after, err = u.begin()
	}
	if err != nil {
		return 0, err
	}
	if _, err = m.API.SetStatus(u.cgu, kube.Of(u.status)); err != nil {
		return 0, err
	}
	for _, event := range u.events {
		api.Record(m.API, m.Stamp(), cgu, event[0], fmt.Sprintf("ClusterGroupUpgrade %s %s", cgu.Name, event[1]))
	}
	return after, nil
}

func (u *upgrade) set(conditionType, status, reason, message string) {
	u.status.Conditions = u.status.Conditions.Set(u.Now(), conditionType, status, reason, message)
}

func (u *upgrade) tell(reason, message string) {
	u.events = append(u.events, [2]string{reason, message})
}

func (u *upgrade) begin() (time.Duration, error) {
	clusters, missing := u.selectClusters()
	if missing != "" {
		u.set(api.ClustersSelected, api.False, "ClusterNotFound", "Unable to select clusters: cluster "+missing+" is not a ManagedCluster")
		return atLeisure, nil
	}
	u.set(api.ClustersSelected, api.True, "ClusterSelectionCompleted", "All selected clusters are valid")
	roots, reason, message := u.validate(clusters)
	if reason != "" {
		u.set(api.Validated, api.False, reason, message)
		return later, nil
	}
	u.set(api.Validated, api.True, "ValidationCompleted", "Completed validation")
	compliant := u.plan(clusters, roots)
	if u.spec.Enable != nil && !*u.spec.Enable {
		u.set(api.Progressing, api.False, "NotEnabled", "Not enabled")
		return atLeisure, u.createEnforcers()
	}
	if reason, message := u.blocked(); reason != "" {
		u.set(api.Progressing, api.False, reason, message)
		return later, nil
	}
	if err := u.relabel(u.spec.Actions.BeforeEnable, clusters...); err != nil {
		return 0, err
	}
	if err := u.complete(compliant...); err != nil {
		return 0, err
	}
	u.status.Progress.StartedAt = u.Now()
	u.tell("CguStarted", "started remediating policies")
	if len(u.status.Plan) == 0 {
		return 0, u.finish(true, "All clusters already compliant with the specified managed policies")
	}
	u.set(api.Progressing, api.True, "InProgress", "Remediating non-compliant policies")
	u.startBatch(1)
	return atOnce, u.createEnforcers()
}

func (u *upgrade) blocked() (reason, message string) {
	var missing, unfinished []string
	for _, ref := range u.spec.BlockingCRs {
		if other := u.API.Get(api.CGU, kube.Key{Namespace: ref.Namespace, Name: ref.Name}); other == nil {
			missing = append(missing, ref.Name)
		} else if !kube.As[api.CGUStatus](other.Status).Conditions.IsTrue(api.Succeeded) {
			unfinished = append(unfinished, ref.Name)
		}
	}
	if missing != nil {
		return "MissingBlockingCR", fmt.Sprint("Missing blocking CRs: ", missing)
	}
	if unfinished != nil {
		return "IncompleteBlockingCR", fmt.Sprint("Blocking CRs that are not completed: ", unfinished)
	}
	return "", ""
}

func (u *upgrade) relabel(actions api.ClusterActions, clusters ...string) error {
	for _, name := range clusters {
		if cluster := u.API.Get(api.ManagedCluster, kube.Key{Name: name}); cluster != nil {
			next := cluster.WithLabels(actions.AddLabels)
			next.Labels = kube.Without(next.Labels, append(kube.Keys(actions.DeleteLabels), actions.RemoveLabels...)...)
			if err := reconcile.Err(u.API.Save(cluster, next)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (u *upgrade) complete(clusters ...string) error {
	u.status.Clusters = slices.Clip(u.status.Clusters)
	for _, name := range clusters {
		u.status.Clusters = append(u.status.Clusters, api.ClusterState{Name: name, State: "complete"})
		u.tell("CguSuccess", "cluster "+name+" upgrade finished successfully")
	}
	return u.relabel(u.spec.Actions.AfterCompletion, clusters...)
}

func (u *upgrade) finish(succeeded bool, message string) error {
	reason, progress := "TimedOut", message
	if succeeded {
		reason, progress = api.Completed, "All clusters are compliant with all the managed policies"
	}
	u.set(api.Progressing, api.False, reason, progress)
	u.set(api.Succeeded, api.StatusOf(succeeded), reason, message)
	u.tell("Cgu"+reason, "finished: "+message)
	u.status.Progress = api.CGUProgress{StartedAt: u.status.Progress.StartedAt, CompletedAt: u.Now()}
	if keep := u.spec.Actions.AfterCompletion.DeleteObjects; keep != nil && !*keep {
		return nil
	}
	return u.cleanUp()
}
