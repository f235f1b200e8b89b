package scenarios

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// labelsInUse holds each label's values.
type labelsInUse map[string]map[string]bool

// anyValue stands for values that are known only in the run.
const anyValue = "*"

// detectedLabels are those that the hub takes from a cluster once it has joined.
var detectedLabels = []string{"cloud", "clusterID", "openshiftVersion", "openshiftVersion-major", "openshiftVersion-major-minor"}

// labelsInUse returns the labels that a cluster may ever have: from its group, the hub, a step or a CGU.
func (l *loader) labelsInUse() labelsInUse {
	known := labelsInUse{}
	marks := []string{api.ZTPDone, api.ZTPRunning, "siteconfig.open-cluster-management.io/owned-by", api.LocalCluster}
	for _, key := range slices.Concat(detectedLabels, marks) {
		known.add(map[string]string{key: anyValue})
	}
	known.add(hubLabels)
	known.add(map[string]string{api.ClusterSetLabel: api.DefaultClusterSet})
	for i := range l.Members {
		known.add(l.Members[i].Labels)
		known.add(map[string]string{nameLabel: l.Members[i].Name})
	}
	for _, m := range slices.Concat(l.hubObjects(), l.hubPatches(), l.madeOnHub()) {
		switch m.Kind {
		case api.ManagedCluster.Name:
			known.add(m.Labels)
		case api.CGU.Name:
			actions := kube.As[api.CGUSpec](m.Spec).Actions
			known.add(actions.BeforeEnable.AddLabels)
			known.add(actions.AfterCompletion.AddLabels)
		}
	}
	return known
}

func (known labelsInUse) add(labels map[string]string) {
	for key, value := range labels {
		if known[key] == nil {
			known[key] = map[string]bool{}
		}
		if isTemplated(value) {
			value = anyValue
		}
		known[key][value] = true
	}
}

// arriving is a cluster's own labels, with those that a hub gives every OpenShift cluster.
type arriving struct {
	name string
	own  map[string]string
}

func (a arriving) Lookup(key string) (string, bool) {
	value, has := a.own[key]
	switch {
	case has:
		return value, true
	case key == nameLabel:
		return a.name, true
	case key == "vendor":
		return hubLabels[key], true
	case key == api.ClusterSetLabel:
		return api.DefaultClusterSet, true
	}
	return "", false
}

func (a arriving) Has(key string) bool {
	_, has := a.Lookup(key)
	return has
}

func (a arriving) Get(key string) string {
	value, _ := a.Lookup(key)
	return value
}
