// Package access lists what a plan's run asks of an external hub. The check before the run and the
// Job's ClusterRole both come from it.
package access

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

// Need is one verb on one resource, in all namespaces.
type Need struct {
	Group string
	// Resource may have a subresource, as in policies/status.
	Resource string
	Verb     string
}

// String spells it as `kubectl auth can-i` does.
func (n Need) String() string {
	resource, subresource, has := strings.Cut(n.Resource, "/")
	text := n.Verb + " " + schema.GroupResource{Group: n.Group, Resource: resource}.String()
	if has {
		text += " --subresource=" + subresource
	}
	return text
}

const rbac = rbacv1.GroupName

var (
	reading = []string{"get", "list", "watch"}
	writing = slices.Concat(reading, []string{"create", "update", "delete", "deletecollection"})
)

// besides holds what admission and webhooks ask of whoever writes a kind, and what it takes to remove one.
var besides = map[schema.GroupResource][]Need{
	api.Namespace.Resource(): {{"", "namespaces/finalize", "update"}},
	api.ManagedCluster.Resource(): {
		{"register.open-cluster-management.io", "managedclusters/accept", "update"},
		{api.ClusterGroup, "managedclustersets/join", "create"},
	},
	api.CSR.Resource(): {
		{api.CSR.Group, api.CSR.Plural + "/approval", "update"}, {api.CSR.Group, "signers", "approve"}, {api.CSR.Group, "signers", "sign"},
	},
	api.ClusterSetBinding.Resource():               {{api.ClusterGroup, "managedclustersets/bind", "create"}},
	{Group: rbac, Resource: "roles"}:               {{rbac, "roles", "escalate"}},
	{Group: rbac, Resource: "clusterroles"}:        {{rbac, "clusterroles", "escalate"}},
	{Group: rbac, Resource: "rolebindings"}:        {{rbac, "roles", "bind"}, {rbac, "clusterroles", "bind"}},
	{Group: rbac, Resource: "clusterrolebindings"}: {{rbac, "clusterroles", "bind"}},
}

// Needs returns, in order, all that the run may ask of a hub that serves these kinds.
func Needs(p *plan.Plan, served kube.Kinds) []Need {
	needs := map[Need]bool{}
	add := func(kind *kube.Kind, subresource string, verbs ...string) {
		for _, verb := range verbs {
			needs[Need{kind.Group, kind.Plural + subresource, verb}] = true
		}
	}
	for kind := range distinct(read(p, served)) {
		add(kind, "", reading...)
	}
	for kind := range distinct(written(p, served)) {
		add(kind, "", writing...)
		if kind.HasStatusSubresource && !kind.Is(api.Namespace) {
			add(kind, "/status", "update")
		}
		for _, need := range besides[kind.Resource()] {
			needs[need] = true
		}
	}
	return slices.SortedFunc(maps.Keys(needs), func(a, b Need) int {
		return cmp.Or(strings.Compare(a.Group, b.Group), strings.Compare(a.Resource, b.Resource), strings.Compare(a.Verb, b.Verb))
	})
}

// distinct leaves out nil, which stands for a kind that the hub does not serve.
func distinct(kinds []*kube.Kind) map[*kube.Kind]bool {
	set := map[*kube.Kind]bool{}
	for _, kind := range kinds {
		set[kind] = true
	}
	delete(set, nil)
	return set
}

// Rules returns a role that allows just what is needed. Resources of a group that have the same verbs share a rule.
func Rules(needs []Need) (rules []rbacv1.PolicyRule) {
	var resources []schema.GroupResource
	verbs := map[schema.GroupResource][]string{}
	for _, need := range needs {
		resource := schema.GroupResource{Group: need.Group, Resource: need.Resource}
		if verbs[resource] == nil {
			resources = append(resources, resource)
		}
		verbs[resource] = append(verbs[resource], need.Verb)
	}
	for _, resource := range resources {
		at := slices.IndexFunc(rules, func(r rbacv1.PolicyRule) bool {
			return r.APIGroups[0] == resource.Group && slices.Equal(r.Verbs, verbs[resource])
		})
		if at < 0 {
			at = len(rules)
			rules = append(rules, rbacv1.PolicyRule{APIGroups: []string{resource.Group}, Verbs: verbs[resource]})
		}
		rules[at].Resources = append(rules[at].Resources, resource.Resource)
	}
	return rules
}
