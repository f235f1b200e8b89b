package external

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/access"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/remote"
)

func (h *Hub) checkKinds() error {
	var missing []string
	for _, kind := range access.Required(h.Plan) {
		if h.Kinds.Lookup(kind.APIVersion, kind.Name) == nil {
			missing = append(missing, kind.Resource().String())
		}
	}
	if missing != nil {
		return refuse("install them, or try the scenario on snosim hub", "the hub lacks these CRDs: %s", strings.Join(missing, ", "))
	}
	return nil
}

func (h *Hub) checkPermissions() error {
	var mu sync.Mutex
	var forbidden []string
	err := inParallel(access.Needs(h.Plan, h.Kinds), func(need access.Need) error {
		allowed, err := h.may(need)
		if !allowed {
			mu.Lock()
			defer mu.Unlock()
			forbidden = append(forbidden, need.String())
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("asking the hub for permissions: %w", err)
	}
	if forbidden == nil {
		return nil
	}
	const shown = 12
	slices.Sort(forbidden)
	if len(forbidden) > shown {
		forbidden = append(forbidden[:shown], fmt.Sprintf("and %d more", len(forbidden)-shown))
	}
	return refuse("snosim job prints the ClusterRole", "the credential may not, in all namespaces: %s", strings.Join(forbidden, ", "))
}

func (h *Hub) may(need access.Need) (bool, error) {
	resource, subresource, _ := strings.Cut(need.Resource, "/")
	review := authorizationv1.SelfSubjectAccessReview{}
	review.Spec.ResourceAttributes = &authorizationv1.ResourceAttributes{Verb: need.Verb, Group: need.Group, Resource: resource, Subresource: subresource}
	answer, _, err := h.cluster.Send(identity, http.MethodPost, "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", kube.Of(review).JSON())
	if err != nil {
		return false, err
	}
	err = json.Unmarshal(answer, &review)
	return review.Status.Allowed, err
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
			case run == h.RunID && h.Shards > 0:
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
