package talm

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

func (u *upgrade) rollsOutWorks() bool { return u.Release.WorkRollouts && u.spec.RollsOutWorks() }

func (u *upgrade) template(name string) *kube.Object {
	return u.API.Get(api.ManifestWorkReplicaSet, kube.Key{Namespace: u.cgu.Namespace, Name: name})
}

func (u *upgrade) findTemplates() *objection {
	missing := slices.DeleteFunc(slices.Clone(u.spec.WorkTemplates), func(name string) bool { return u.template(name) != nil })
	if len(missing) == 0 {
		return nil
	}
	return &objection{api.NotAllTemplatesExist, fmt.Sprint("Missing manifest templates: ", missing), later}
}

// workName is the same on every cluster.
func (u *upgrade) workName(index int) string {
	if u.workNames == nil {
		for _, template := range u.spec.WorkTemplates {
			u.workNames = append(u.workNames, u.suffixed(longestObject, u.cgu.Namespace+"."+template, u.cgu.Name+"/"+template))
		}
	}
	return u.workNames[index]
}

// work returns a cluster's ManifestWork of a template, or nil.
func (u *upgrade) work(cluster string, index int) *kube.Object {
	if index < 0 || index >= len(u.spec.WorkTemplates) {
		return nil
	}
	return u.API.Get(api.ManifestWork, kube.Key{Namespace: cluster, Name: u.workName(index)})
}

// workDone reports whether a work is applied and feeds back what is expected. Nothing tells a work that failed from one under way.
func workDone(work *kube.Object) (bool, error) {
	if work == nil {
		return false, nil
	}
	status := kube.As[api.WorkStatus](work.Status)
	if !status.Conditions.IsTrue(api.WorkApplied) || !status.Conditions.IsTrue(api.WorkAvailable) {
		return false, nil
	}
	text := work.Annotations[api.ExpectedValuesAnnotation]
	if text == "" {
		return true, nil
	}
	// The annotation does not change with the status, and a batch's works are read at every pass.
	type judged struct {
		text string
		done bool
		err  error
	}
	judge := func() judged {
		done, err := feedsBack(status, text)
		return judged{text, done, err}
	}
	j := kube.Memo(work.Status, judge)
	if j.text != text {
		j = judge()
	}
	return j.done, j.err
}

func feedsBack(status *api.WorkStatus, expectedValues string) (bool, error) {
	var values []api.ExpectedValue
	if err := json.Unmarshal([]byte(expectedValues), &values); err != nil {
		return false, fmt.Errorf("the annotation %s: %w", api.ExpectedValuesAnnotation, err)
	}
	for _, expected := range values {
		met := slices.ContainsFunc(status.Resources.Manifests, func(m api.ManifestStatus) bool {
			return m.Meta.Ordinal == expected.ManifestIndex && m.Ready() && m.Feedback.Text(expected.Name) == expected.Value
		})
		if !met {
			return false, nil
		}
	}
	return true, nil
}

// doneOrGone passes the changes of a work on which its CGU can act.
func doneOrGone(c kube.Change) bool {
	if c.New == nil {
		return true
	}
	done, err := workDone(c.New)
	return !reconcile.NotStatus(c) && (done || err != nil)
}

// advanceWork moves a cluster past its current template, if that one's work is done.
func (u *upgrade) advanceWork(cluster string, at api.ClusterProgress) (api.ClusterProgress, error) {
	index := indexOf(at)
	done, err := workDone(u.work(cluster, index))
	if done {
		index++
	}
	switch {
	case index >= len(u.spec.WorkTemplates):
		return api.ClusterProgress{State: api.Completed}, nil
	case done || at.WorkIndex == nil:
		return api.ClusterProgress{State: inProgress, WorkIndex: &index}, err
	}
	return at, err
}

// placeWorks gives each cluster the work of a template, once its work of the one before is gone.
func (u *upgrade) placeWorks(index int, clusters []string) error {
	for _, cluster := range clusters {
		if u.work(cluster, index) != nil {
			continue
		}
		if previous := u.work(cluster, index-1); previous != nil {
			if err := u.API.Delete(previous); err != nil {
				return err
			}
			continue
		}
		template := u.template(u.spec.WorkTemplates[index])
		if template == nil {
			return fmt.Errorf("ManifestWorkReplicaSet %s not found", u.spec.WorkTemplates[index])
		}
		work := api.ManifestWork.New(cluster, u.workName(index))
		work.Labels, work.Spec = u.ownLabels(), kube.As[api.WorkSetSpec](template.Spec).Template
		work.Annotations = map[string]string{api.ExpectedValuesAnnotation: template.Annotations[api.ExpectedValuesAnnotation]}
		if err := u.API.Ensure(work); err != nil {
			return err
		}
	}
	return nil
}

// cleanUpLastBatch deletes the works of the batch before the current one.
func (u *upgrade) cleanUpLastBatch() error {
	if !u.rollsOutWorks() || !u.deletesObjects() || u.status.Progress.CurrentBatch < 2 {
		return nil
	}
	for _, cluster := range u.status.Plan[u.status.Progress.CurrentBatch-2] {
		if err := u.cleanUpCluster(cluster, api.ManifestWork); err != nil {
			return err
		}
	}
	return nil
}

// currentWork tells where a cluster timed out. Of a manifest that is ready it keeps the feedback, and of any other the conditions.
func (u *upgrade) currentWork(cluster string, at api.ClusterProgress) *api.CurrentWork {
	index := indexOf(at)
	if index >= len(u.spec.WorkTemplates) {
		return nil
	}
	current := &api.CurrentWork{Name: u.spec.WorkTemplates[index]}
	work := u.work(cluster, index)
	if work == nil {
		return current
	}
	for _, m := range kube.As[api.WorkStatus](work.Status).Resources.Manifests {
		if m.Ready() {
			m.Conditions = m.Conditions[:1]
		} else {
			m.Feedback = api.Feedback{}
		}
		current.Status.Manifests = append(current.Status.Manifests, m)
	}
	return current
}
