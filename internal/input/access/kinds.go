package access

import (
	"regexp"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/clusterinstance"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

// Known returns every kind that a run would use if the hub served it.
func Known(p *plan.Plan) kube.Kinds {
	return kube.NewKinds(api.Builtin, p.HubCustom(), api.AllDefined(p.HubCRDs))
}

// Required returns the kinds that snosim's own agents write, and that the hub must therefore serve.
func Required(p *plan.Plan) []*kube.Kind {
	kinds := []*kube.Kind{
		api.Namespace, api.ConfigMap, api.Secret, api.Event, api.Lease,
		api.ManagedCluster, api.AddOn, api.KlusterletAddonConfig, api.View, api.Action,
		api.Policy, api.PlacementBinding, api.PlacementRule, api.Placement, api.PlacementDecision, api.ClusterSet, api.CGU,
	}
	if p.Footprint == plan.FullFootprint {
		kinds = append(kinds, api.CSR, api.ServiceAccount, api.ClusterRole, api.ClusterRoleBinding, api.RoleBinding, api.ManifestWork, api.ClusterInfo)
	}
	for i := range p.Members {
		for _, kind := range ofInstall(p, p.Members[i].Install) {
			if !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

func ofInstall(p *plan.Plan, install string) []*kube.Kind {
	metal := []*kube.Kind{api.ClusterImageSet, api.ClusterDeployment, api.BareMetalHost}
	if p.Behaviour.ClusterInstances {
		metal = append(metal, api.ClusterInstance)
	}
	switch install {
	case history.Assisted:
		return append(metal, api.AgentClusterInstall, api.InfraEnv, api.Agent)
	case history.ImageBased:
		return append(metal, api.ImageClusterInstall, api.DataImage)
	case history.Pool:
		return []*kube.Kind{api.ClusterImageSet, api.ClusterDeployment, api.ClusterPool, api.ClusterClaim}
	}
	return nil
}

// written returns the kinds of a hub that the run may write. Those are all custom kinds, because
// cleaning up takes whatever the hub's own controllers have put into the fleet's namespaces.
func written(p *plan.Plan, served kube.Kinds) []*kube.Kind {
	kinds := Required(p)
	for _, kind := range served {
		if !kind.Builtin {
			kinds = append(kinds, kind)
		}
	}
	given := givenToHub(p)
	for _, m := range given {
		kinds = append(kinds, served.Lookup(m.APIVersion, m.Kind))
	}
	kinds = append(kinds, inSiteTemplates(p, given, served)...)
	return append(kinds, inSteps(p, served, false)...)
}

// read returns the kinds that the run may only read. The propagator looks for the account that a policy's hub templates name.
func read(p *plan.Plan, served kube.Kinds) []*kube.Kind {
	return append(slices.Concat(inSteps(p, served, true), inTemplates(p, served)), api.ServiceAccount)
}

// givenToHub returns the user's objects that go to the hub as they are.
func givenToHub(p *plan.Plan) []manifest.Manifest {
	given := slices.Concat(p.Manifests, p.OnceSettled)
	if p.Change != nil {
		given = append(given, p.Change.Revision...)
	}
	for _, a := range p.Actions {
		given = append(given, a.Revision...)
	}
	for i := range p.Members {
		given = append(given, p.Members[i].Needs...)
	}
	return given
}

// inSteps returns the kinds that the timeline names on the hub, in its asserts or else in its other steps.
func inSteps(p *plan.Plan, served kube.Kinds, asserts bool) (kinds []*kube.Kind) {
	for _, a := range p.Actions {
		if a.Target != plan.OnHub || (a.Assert != nil) != asserts {
			continue
		}
		for _, tree := range a.Objects {
			kinds = append(kinds, served.Lookup(kube.Text(tree, "apiVersion"), kube.Text(tree, "kind")))
		}
	}
	return kinds
}

var (
	apiVersionLine = regexp.MustCompile(`(?m)^apiVersion: *["']?([\w./-]+)`)
	kindLine       = regexp.MustCompile(`(?m)^kind: *["']?(\w+)`)
)

// inSiteTemplates returns the kinds that the user's own templates for ClusterInstances spell out.
func inSiteTemplates(p *plan.Plan, given []manifest.Manifest, served kube.Kinds) (kinds []*kube.Kind) {
	named := siteTemplates(p)
	for _, m := range given {
		if m.Kind != api.ConfigMap.Name || !named[m.Key()] {
			continue
		}
		delete(named, m.Key())
		data := m.Field("data")
		for key := range kube.Map(data) {
			text := kube.Text(data, key)
			apiVersion, kind := apiVersionLine.FindStringSubmatch(text), kindLine.FindStringSubmatch(text)
			if apiVersion != nil && kind != nil {
				kinds = append(kinds, served.Lookup(apiVersion[1], kind[1]))
			}
		}
	}
	return kinds
}

func siteTemplates(p *plan.Plan) map[kube.Key]bool {
	named := map[kube.Key]bool{}
	for i := range p.Members {
		if p.Members[i].Instance == nil {
			continue
		}
		spec := clusterinstance.Of(p.Members[i].Instance)
		refs := slices.Clone(spec.TemplateRefs)
		for _, node := range spec.Nodes {
			refs = append(refs, node.TemplateRefs...)
		}
		for _, ref := range refs {
			named[kube.Key{Namespace: ref.Namespace, Name: ref.Name}] = true
		}
	}
	return named
}
