package talm

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// selectClusters returns the named clusters in order, then the selected ones.
func (u *upgrade) selectClusters() ([]string, error) {
	selectors, err := selectorsOf(u.spec)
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
			if selectors.match(cluster) {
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

// anyOf selects the clusters that one of its selectors does.
type anyOf []labels.Selector

func (selectors anyOf) match(cluster *kube.Object) bool {
	return slices.ContainsFunc(selectors, func(s labels.Selector) bool { return s.Matches(labels.Set(cluster.Labels)) })
}

func selectorsOf(spec *api.CGUSpec) (selectors anyOf, err error) {
	for _, text := range spec.ClusterSelector {
		key, value, _ := strings.Cut(text, "=") // a bare key wants the empty value
		if !strings.Contains(value, "=") {
			selectors = append(selectors, labels.SelectorFromValidatedSet(labels.Set{key: value}))
		}
	}
	for i := range spec.ClusterLabelSelectors {
		selector, err := metav1.LabelSelectorAsSelector(&spec.ClusterLabelSelectors[i])
		if err != nil {
			return nil, err
		}
		selectors = append(selectors, selector)
	}
	return selectors, nil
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
