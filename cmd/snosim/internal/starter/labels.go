package starter

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
)

const (
	nameLabel    = "name"
	versionLabel = "openshiftVersion"
)

// comesAndGoes reports whether the hub's controllers set a label in the course of a rollout, so that a selector on it says nothing of a role.
func comesAndGoes(key string) bool {
	return key == api.ZTPDone || key == api.ZTPRunning || key == "clusterID" || strings.HasPrefix(key, "feature.open-cluster-management.io/")
}

func lasting(requirements labels.Requirements) labels.Requirements {
	return slices.DeleteFunc(slices.Clone(requirements), func(r labels.Requirement) bool { return comesAndGoes(r.Key()) })
}

func meets(cluster labels.Set, requirements labels.Requirements) bool {
	return labels.NewSelector().Add(lasting(requirements)...).Matches(cluster)
}

// identity is what a scenario can choose of a cluster.
type identity struct {
	labels        labels.Set
	name, version string
	isHub         bool
}

// seen returns the labels that the hub shows for such a cluster.
func (id identity) seen() labels.Set {
	detected := labels.Set{nameLabel: id.name, api.ClusterSetLabel: api.DefaultClusterSet}
	if id.isHub {
		detected = labels.Merge(detected, api.LocalClusterLabels())
	}
	return kube.Union(detected, stock.Labels(), stock.VersionLabels(stock.FullVersion(id.version)), id.labels)
}

// satisfy returns the least that a cluster needs in order to meet all the requirements, if an SNO can.
func satisfy(requirements labels.Requirements) (identity, bool) {
	return identity{}.meeting(requirements)
}

// meeting returns such a cluster with the least labels that meet all the requirements, if any do.
func (id identity) meeting(requirements labels.Requirements) (identity, bool) {
	id.labels = labels.Set{}
	for _, r := range lasting(requirements) {
		if r.Matches(id.seen()) {
			continue
		}
		sameKey := slices.DeleteFunc(slices.Clone(requirements), func(other labels.Requirement) bool { return other.Key() != r.Key() })
		for _, value := range candidates(sameKey) {
			if meets(labels.Set{r.Key(): value}, sameKey) {
				id.choose(r.Key(), value)
				break
			}
		}
	}
	return id, meets(id.seen(), requirements)
}

// candidates returns the values that requirements offer, or else the empty one.
func candidates(requirements labels.Requirements) (values []string) {
	for _, r := range requirements {
		if r.Operator() == selection.In || r.Operator() == selection.Equals {
			values = append(values, r.ValuesUnsorted()...)
		}
	}
	return append(values, "")
}

// choose leaves alone what the hub detects, and what only the hub itself has.
func (id *identity) choose(key, value string) {
	_, detected := stock.Labels()[key]
	switch {
	case key == api.LocalCluster, key == nameLabel && (id.isHub || value == api.LocalCluster):
	case key == nameLabel:
		id.name = value
	case key == versionLabel || key == versionLabel+"-major-minor":
		id.version = value
	case !detected:
		id.labels[key] = value
	}
}
