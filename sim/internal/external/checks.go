package external

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/remote"
)

// needed returns the kinds that a plan's run reads and writes on its hub.
func needed(p *plan.Plan) []*kube.Kind {
	kinds := []*kube.Kind{
		api.Namespace, api.ConfigMap, api.Secret, api.Event, api.Lease, api.ManagedCluster, api.AddOn, api.KlusterletAddonConfig, api.View, api.Action,
		api.Policy, api.PlacementBinding, api.PlacementRule, api.Placement, api.PlacementDecision, api.ClusterSet, api.CGU,
	}
	metal := []*kube.Kind{api.ClusterImageSet, api.ClusterDeployment, api.BareMetalHost}
	if p.Behaviour.ClusterInstances {
		metal = append(metal, api.ClusterInstance)
	}
	byInstall := map[string][]*kube.Kind{
		history.Assisted:   append([]*kube.Kind{api.AgentClusterInstall, api.InfraEnv, api.Agent}, metal...),
		history.ImageBased: append([]*kube.Kind{api.ImageClusterInstall, api.DataImage}, metal...),
		history.Pool:       {api.ClusterImageSet, api.ClusterDeployment, api.ClusterPool, api.ClusterClaim},
	}
	for _, m := range p.Members {
		for _, kind := range byInstall[m.Install] {
			if !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

func (h *Hub) checkKinds() error {
	var missing, forbidden []string
	for _, kind := range needed(h.Plan) {
		if h.Kinds.Lookup(kind.APIVersion, kind.Name) == nil {
			missing = append(missing, kind.Resource().String())
			continue
		}
		for _, verb := range [...]string{"list", "watch", "create", "update", "delete"} {
			review := fmt.Appendf(nil, `{"spec":{"resourceAttributes":{"verb":%q,"group":%q,"resource":%q}}}`, verb, kind.Group, kind.Plural)
			answer, _, err := h.cluster.Send(identity, http.MethodPost, "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review)
			if err != nil {
				return fmt.Errorf("asking the hub for permissions: %w", err)
			}
			if kube.At(kube.OfText(answer).Tree(), "status", "allowed") != true {
				forbidden = append(forbidden, verb+" "+kind.Resource().String())
			}
		}
	}
	if missing != nil {
		return refuse("install them, or try the scenario on snosim hub", "the hub lacks these CRDs: %s", strings.Join(missing, ", "))
	}
	if forbidden != nil {
		return refuse("snosim job prints the ClusterRole", "the credential may not, in all namespaces: %s", strings.Join(forbidden, ", "))
	}
	return nil
}

func (h *Hub) checkClusters() error {
	for _, kind := range [...]*kube.Kind{api.ManagedCluster, api.Namespace} {
		if _, err := h.cluster.Load(identity, remote.Scope{Kind: kind}); err != nil {
			return err
		}
		var foreign []string
		for _, o := range h.cluster.List(kind, "") {
			inFleet := slices.ContainsFunc(h.Plan.Members, func(m plan.Member) bool { return m.Name == o.Name })
			switch run := o.Labels[api.RunLabel]; {
			case run == h.RunID && h.Shards > 1:
			case run != "" && (inFleet || kind == api.ManagedCluster):
				return refuse("if it is over: snosim clean --kubeconfig FILE --run-id "+run, "the hub holds %s %s of the snosim run %s", kind.Name, o.Name, run)
			case inFleet:
				return refuse("give the group another name", "the hub already has a %s %s, which snosim did not make", kind.Name, o.Name)
			case kind == api.ManagedCluster:
				foreign = append(foreign, o.Name)
			}
		}
		if foreign != nil && !h.AllowForeign {
			return refuse("the scenario's policies could reach them; --allow-foreign-clusters accepts that",
				"the hub has %d ManagedClusters that snosim did not make, such as %s", len(foreign), foreign[0])
		}
	}
	return nil
}
