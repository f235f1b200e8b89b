package timeline

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/snosim/snosim/agents/hub/siteconfig"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

const poolNamespace = "cluster-pools"

func poolOf(g *plan.Group) []*kube.Object {
	imageSet := siteconfig.ImageSet("openshift")
	return []*kube.Object{imageSet, api.Namespace.New("", poolNamespace), api.ClusterPool.New(poolNamespace, g.Name).WithSpec(kube.Of(api.PoolSpec{
		Size: cmp.Or(g.Pool.Size, g.Count), RunningCount: g.Pool.Running, BaseDomain: "example.com", ImageSetRef: api.Ref{Name: imageSet.Name},
		Platform: kube.OfTree(map[string]any{"aws": map[string]any{"region": "us-east-1"}}),
	}))}
}

var (
	accepted   = kube.Of(api.ClusterSpec{HubAcceptsClient: true})
	policyOnly = kube.Of(api.AddonConfigSpec{PolicyController: api.Switch{Enabled: true}})
	// undetected are the labels with which a cluster is usually imported.
	undetected = map[string]string{"vendor": "auto-detect", "cloud": "auto-detect"}
)

// manifests returns what stands for a cluster on the hub, in the order in which it is applied.
func (t *Timeline) manifests(m *plan.Member) ([]*kube.Object, error) {
	namespace := api.Namespace.New("", m.Name)
	switch m.Install {
	case history.Pool:
		spec := api.ClaimSpec{PoolName: m.Group.Name}
		if lifetime := m.Group.Pool.Lifetime; lifetime > 0 {
			spec.Lifetime = lifetime.String()
		}
		return []*kube.Object{api.ClusterClaim.New(poolNamespace, m.Name).WithSpec(kube.Of(spec))}, nil
	case history.Preinstalled:
		addOns := api.KlusterletAddonConfig.New(m.Name, m.Name).WithSpec(policyOnly)
		cluster := api.ManagedCluster.New("", m.Name).WithLabels(kube.Union(undetected, m.Labels)).WithSpec(accepted)
		if t.Plan.ImportedByHand() {
			return []*kube.Object{namespace, addOns, cluster.WithAnnotations(map[string]string{api.NoAutoImport: ""})}, nil
		}
		return []*kube.Object{namespace, api.Secret.New(m.Name, api.AutoImportSecret), addOns, cluster}, nil
	}
	return t.siteManifests(m)
}

// LocalCluster returns what stands for the hub on itself, which is there before the timeline begins.
func LocalCluster(m *plan.Member) []*kube.Object {
	return []*kube.Object{
		api.Namespace.New("", m.Name), api.KlusterletAddonConfig.New(m.Name, m.Name).WithSpec(policyOnly),
		api.ManagedCluster.New("", m.Name).WithLabels(kube.Union(undetected, m.Labels)).WithSpec(accepted),
	}
}

func (t *Timeline) arrive(m *plan.Member) error {
	if m.Install == history.SelfManaged {
		return nil
	}
	objects, err := t.manifests(m)
	if err != nil {
		return err
	}
	return t.env.API.Ensure(objects...)
}

// remove deletes a cluster's manifests last to first, each once the one before has gone.
func (t *Timeline) remove(a *plan.Action, m *plan.Member) (time.Duration, error) {
	t.mu.Lock()
	_, arriving := t.open[kube.Key{Namespace: arrival, Name: m.Name}]
	t.mu.Unlock()
	if arriving {
		return 0, errors.New("the cluster has not arrived")
	}
	objects, err := t.manifests(m)
	if err != nil {
		return 0, err
	}
	hub := t.env.API
	for _, o := range slices.Backward(objects) {
		kind := hub.Lookup(o.APIVersion, o.Kind)
		if kind == nil || kind.Is(api.ClusterImageSet) || kind.Is(api.Namespace) && o.Name != m.Name || kind.Builtin && kind.Namespaced {
			continue // other clusters may use it, or it goes with the namespace
		}
		t.aimed(a, m.Name, "there is no cluster "+m.Name+" to remove", hub.Get(kind, o.Key()) != nil)
		if err := hub.Delete(hub.Get(kind, o.Key())); err != nil || hub.Get(kind, o.Key()) != nil {
			return 10 * time.Second, err
		}
	}
	return 0, nil
}
