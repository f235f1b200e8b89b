package scenarios

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

// provisioningKinds make a hub's own controllers call a BMC, a cloud or a cluster's API.
var provisioningKinds = []*kube.Kind{
	api.ClusterInstance, api.BareMetalHost, api.InfraEnv, api.AgentClusterInstall, api.ImageClusterInstall, api.ClusterDeployment, api.ClusterPool, api.ClusterClaim,
}

func provisions(m manifest.Manifest) bool {
	isKind := func(kind *kube.Kind) bool { return kind.Describes(m.APIVersion, m.Kind) }
	return slices.ContainsFunc(provisioningKinds, isKind) || isKind(api.Secret) && m.Name == api.AutoImportSecret
}

// spareLiveHub keeps every provisioning object from a hub whose own controllers run. The SNOs keep their sites' labels and shapes.
func (l *loader) spareLiveHub() {
	if !l.LiveHub() {
		return
	}
	const why = "the hub's own controllers run, and would act on it"
	for i := range l.Fleet {
		if g := &l.Fleet[i]; g.Install == history.Pool {
			l.problems.Add(g.At, "install: pool would make a ClusterPool; "+why, "use install: preinstalled")
		}
	}
	for _, m := range l.hubObjects() {
		if provisions(m) {
			l.problems.Add(m.At, fmt.Sprintf("%s is a provisioning object; %s", m.Ref(), why), "leave it out of a run on this hub")
		}
	}
	for i := range l.Members {
		if m := &l.Members[i]; m.Instance != nil {
			m.Install, m.Instance, m.Needs = history.Preinstalled, nil, nil
		}
	}
}

// listLiveFleet is listFleet for such a hub.
func (l *loader) listLiveFleet() {
	var all []*plan.Group
	for i := range l.Fleet {
		all = append(all, &l.Fleet[i])
	}
	l.assumeOf(all, "The hub's own controllers run, so the clusters of %s are taken as installed, with their klusterlets applied by hand. "+
		"Each was given a namespace, a ManagedCluster and a KlusterletAddonConfig that turns policies on, and no provisioning object.")
}
