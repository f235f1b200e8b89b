package talm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// selectClusters returns the named clusters in order, then the selected ones.
func (u *upgrade) selectClusters() ([]string, error) {
	selectors, err := u.spec.Selectors()
	if len(u.spec.Clusters) == 0 && !hasSelector(u.spec) {
		err = errors.New("no cluster specified for remediation")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot obtain all the details about the clusters in the CR: %w", err)
	}
	for _, name := range u.spec.Clusters {
		if u.API.Get(api.ManagedCluster, kube.Key{Name: name}) == nil {
			return nil, fmt.Errorf("cluster %s is not a ManagedCluster", name)
		}
	}
	clusters := slices.Clip(u.spec.Clusters)
	if selectors != nil {
		for _, cluster := range u.API.List(api.ManagedCluster, "") {
			if selectors.Match(cluster) {
				clusters = append(clusters, cluster.Name)
			}
		}
	}
	for _, canary := range u.spec.Strategy.Canaries {
		if !slices.Contains(clusters, canary) {
			return nil, fmt.Errorf("canary cluster %s is not in the list of clusters", canary)
		}
	}
	return unique(clusters), nil
}

func hasSelector(spec *api.CGUSpec) bool {
	return len(spec.ClusterSelector) > 0 || len(spec.ClusterLabelSelectors) > 0
}

// unique returns a new list with the first of each name.
func unique(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}
