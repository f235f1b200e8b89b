package talm

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// act changes the labels and annotations of the clusters that still exist.
func (u *upgrade) act(actions api.ClusterActions, clusters ...string) error {
	if u.Release.LabelMapsOnly {
		actions = api.ClusterActions{AddLabels: actions.AddLabels, DeleteLabels: actions.DeleteLabels}
	}
	removed := append(kube.Keys(actions.DeleteLabels), actions.RemoveLabels...)
	for _, name := range clusters {
		cluster := u.API.Get(api.ManagedCluster, kube.Key{Name: name})
		if cluster == nil {
			continue
		}
		next := cluster.Copy()
		next.Labels = changed(cluster.Labels, actions.AddLabels, removed)
		next.Annotations = changed(cluster.Annotations, actions.AddAnnotations, actions.RemoveAnnotations)
		if _, err := u.API.Save(cluster, next); err != nil {
			return err
		}
	}
	return nil
}

func changed(entries, added map[string]string, removed []string) map[string]string {
	if len(added) == 0 && len(removed) == 0 {
		return entries
	}
	return kube.Without(kube.Union(entries, added), removed...)
}

func (u *upgrade) complete(clusters ...string) error {
	u.status.Clusters = slices.Clip(u.status.Clusters)
	for _, name := range clusters {
		u.status.Clusters = append(u.status.Clusters, api.ClusterState{Name: name, State: api.ClusterComplete})
		u.tell("CguSuccess", "cluster "+name+" upgrade finished successfully")
	}
	return u.act(u.spec.Actions.AfterCompletion, clusters...)
}
