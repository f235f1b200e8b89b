package access

import (
	"reflect"
	"slices"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

func needsOf(p *plan.Plan, served kube.Kinds) (needs []string) {
	p.Behaviour = &release.Behaviour{}
	for _, need := range Needs(p, served) {
		needs = append(needs, need.String())
	}
	return needs
}

func TestNeedsFollowTheInput(t *testing.T) {
	t.Parallel()
	given := func(text string) []manifest.Manifest {
		return []manifest.Manifest{{Object: testkit.Objects(t, text)[0]}}
	}
	step := func(s plan.Step) []plan.Action {
		return []plan.Action{{Step: &s, Objects: []map[string]any{{"apiVersion": "apps/v1", "kind": "Deployment"}}}}
	}
	role := given("{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r, namespace: n1}}")
	binding := given("{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: r, namespace: n1}}")
	templates := given(`{apiVersion: v1, kind: ConfigMap, metadata: {name: own, namespace: n1}, data: {a: "apiVersion: v1\nkind: Service\n"}}`)
	site := given("{apiVersion: siteconfig.open-cluster-management.io/v1alpha1, kind: ClusterInstance, metadata: {name: s}, spec: {nodes: [{templateRefs: [{name: own, namespace: n1}]}]}}")
	for name, c := range map[string]struct {
		plan       plan.Plan
		has, lacks string
	}{
		"nothing":         {plan.Plan{}, "update policies.policy.open-cluster-management.io --subresource=status", "create serviceaccounts"},
		"a role":          {plan.Plan{Manifests: role}, "escalate roles.rbac.authorization.k8s.io", "bind roles.rbac.authorization.k8s.io"},
		"a revision":      {plan.Plan{Actions: []plan.Action{{Step: &plan.Step{}, Revision: binding}}}, "bind clusterroles.rbac.authorization.k8s.io", "create roles.rbac.authorization.k8s.io"},
		"a step":          {plan.Plan{Actions: step(plan.Step{Target: plan.OnHub})}, "create deployments.apps", "patch deployments.apps"},
		"an assert":       {plan.Plan{Actions: step(plan.Step{Target: plan.OnHub, Assert: &yamlfile.Node{}})}, "list deployments.apps", "create deployments.apps"},
		"a step on SNOs":  {plan.Plan{Actions: step(plan.Step{Target: plan.OnSNO})}, "deletecollection events", "get deployments.apps"},
		"a site template": {plan.Plan{Members: []plan.Member{{Instance: site[0].Object, Needs: templates}}}, "create services", "create pods"},
		"other text":      {plan.Plan{Manifests: templates}, "get configmaps", "create services"},
	} {
		needs := needsOf(&c.plan, api.HubKinds)
		if !slices.Contains(needs, c.has) || slices.Contains(needs, c.lacks) {
			t.Errorf("%s: want %q and not %q, got %q", name, c.has, c.lacks, needs)
		}
	}
}

func TestACustomKindIsWatchedOnlyWhereItIsServed(t *testing.T) {
	t.Parallel()
	const watch = "watch clusterpools.hive.openshift.io"
	if !slices.Contains(needsOf(&plan.Plan{}, api.HubKinds), watch) || slices.Contains(needsOf(&plan.Plan{}, api.BuiltinKinds), watch) {
		t.Errorf("%q does not follow what the hub serves", watch)
	}
}

func TestRulesAllowNoMoreThanIsNeeded(t *testing.T) {
	t.Parallel()
	got := Rules([]Need{{"", "a", "get"}, {"", "a", "list"}, {"", "b", "get"}, {"", "c", "get"}, {"", "c", "list"}, {"g", "d", "get"}})
	want := []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"a", "c"}, Verbs: []string{"get", "list"}},
		{APIGroups: []string{""}, Resources: []string{"b"}, Verbs: []string{"get"}},
		{APIGroups: []string{"g"}, Resources: []string{"d"}, Verbs: []string{"get"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}
