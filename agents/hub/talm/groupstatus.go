package talm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const groupLabelPrefix = "lcm.openshift.io/ibgu-"

// The labels by which a ManagedCluster shows how each action ended.
var completedLabel, failedLabel = actionLabels("completed"), actionLabels("failed")

func actionLabels(outcome string) map[api.GroupAction]string {
	labels := map[api.GroupAction]string{}
	for _, action := range api.GroupActions {
		labels[action] = groupLabelPrefix + action.Lower() + "-" + outcome
	}
	return labels
}

// clusterStates gathers what the plan's CGUs say of each cluster. A failure shows only once its batch has timed out.
func (g *group) clusterStates() []api.GroupCluster {
	// Starting from the last pass's order leaves little to sort.
	states := make([]api.GroupCluster, len(g.status.Clusters))
	position := make(map[string]int, len(states))
	for i, before := range g.status.Clusters {
		position[before.Name] = i
	}
	stateOf := func(name string) *api.GroupCluster {
		i, known := position[name]
		if !known {
			i, states = len(states), append(states, api.GroupCluster{})
			position[name] = i
		}
		states[i].Name = name
		return &states[i]
	}
	for index := range g.spec.Plan {
		if cgu := g.cguOf(index); cgu != nil {
			addStep(cgu, stateOf)
		}
	}
	states = slices.DeleteFunc(states, func(s api.GroupCluster) bool { return s.Name == "" })
	slices.SortFunc(states, func(a, b api.GroupCluster) int { return strings.Compare(a.Name, b.Name) })
	return states
}

func addStep(cgu *kube.Object, stateOf func(cluster string) *api.GroupCluster) {
	var actions []api.ActionMessage
	for _, template := range kube.As[api.CGUSpec](cgu.Spec).WorkTemplates {
		actions = append(actions, api.ActionMessage{Action: api.ActionOfTemplate(template)})
	}
	status := kube.As[api.CGUStatus](cgu.Status)
	for _, cluster := range status.Clusters {
		state := stateOf(cluster.Name)
		if cluster.State == api.ClusterComplete {
			state.Completed = append(state.Completed, actions...)
		} else if work := cluster.CurrentWork; work != nil {
			state.Failed = append(state.Failed, api.ActionMessage{Action: api.ActionOfTemplate(work.Name), Message: failureOf(work)})
		}
	}
	for name, at := range status.Progress.Clusters {
		state := stateOf(name)
		if at.WorkIndex != nil && *at.WorkIndex < len(actions) {
			state.Current = actions[*at.WorkIndex]
			state.Completed = append(state.Completed, actions[:*at.WorkIndex]...)
		}
	}
}

func failureOf(work *api.CurrentWork) string {
	var lines []string
	for _, manifest := range work.Status.Manifests {
		for _, v := range manifest.Feedback.Values {
			if v.Value.String != nil && (strings.Contains(v.Name, "ConditionMessage") || strings.Contains(v.Name, "ConditionReason")) {
				lines = append(lines, *v.Value.String)
			}
		}
		if applied := manifest.Conditions.Get(api.WorkApplied); applied.Status == api.False {
			lines = append(lines, applied.Message)
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "Action did not successfully complete before the timeout specified in the rolloutStrategy")
}

// labelClusters goes on past a cluster that it cannot label. One that has left the hub fails every pass from then on.
func (g *group) labelClusters() error {
	var errs []error
	for _, state := range g.status.Clusters {
		if state.Completed == nil && state.Failed == nil {
			continue
		}
		if cluster := g.API.Get(api.ManagedCluster, kube.Key{Name: state.Name}); cluster == nil {
			errs = append(errs, fmt.Errorf("ManagedCluster %s not found", state.Name))
		} else if labels := labelled(cluster.Labels, state); len(labels) != len(cluster.Labels) {
			next := cluster.Copy()
			next.Labels = labels
			errs = append(errs, reconcile.Err(g.API.Update(next)))
		}
	}
	return errors.Join(errs...)
}

// labelled adds a label for each action that has ended or, once the cluster is idle again, removes them all.
func labelled(labels map[string]string, state api.GroupCluster) map[string]string {
	if slices.ContainsFunc(state.Completed, func(done api.ActionMessage) bool { return stageOf[done.Action] == api.StageIdle }) {
		for _, action := range api.GroupActions {
			labels = kube.Without(labels, completedLabel[action], failedLabel[action])
		}
		return labels
	}
	add := func(ended []api.ActionMessage, labelOf map[api.GroupAction]string) {
		for _, a := range ended {
			if _, has := labels[labelOf[a.Action]]; !has {
				labels = kube.With(labels, labelOf[a.Action], "")
			}
		}
	}
	add(state.Completed, completedLabel)
	add(state.Failed, failedLabel)
	return labels
}
