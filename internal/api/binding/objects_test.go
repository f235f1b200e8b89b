package binding

import (
	"fmt"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// base is the policy that the tables ask about. Objects are in its namespace unless they are moved.
var base = kube.Key{Namespace: "ztp", Name: "base"}

type objects = []*kube.Object

func hubOf(held objects) *kube.Store {
	hub := kube.NewStore(kube.NewKinds(api.Builtin, api.HubCustom))
	for _, o := range held {
		hub.Apply(kube.Change{Kind: hub.Lookup(o.APIVersion, o.Kind), New: o})
	}
	return hub
}

func rule(name string, clusters ...string) *kube.Object {
	var status api.RuleStatus
	for _, cluster := range clusters {
		status.Decisions = append(status.Decisions, api.RuleDecision{Cluster: cluster, Namespace: cluster})
	}
	return api.PlacementRule.New(base.Namespace, name).WithStatus(kube.Of(status))
}

func placement(name string) *kube.Object { return api.Placement.New(base.Namespace, name) }

func decision(placement string, number int, clusters ...string) *kube.Object {
	var status api.DecisionStatus
	for _, cluster := range clusters {
		status.Decisions = append(status.Decisions, api.Decision{Cluster: cluster})
	}
	o := api.PlacementDecision.New(base.Namespace, fmt.Sprintf("%s-decision-%d", placement, number))
	return o.WithLabels(map[string]string{api.PlacementLabel: placement}).WithStatus(kube.Of(status))
}

// bind returns a PlacementBinding. The placement and the subjects are written Kind/name.
func bind(name, placement string, subjects ...string) *kube.Object {
	ref := func(text string) api.Ref {
		kind, name, _ := strings.Cut(text, "/")
		return api.Ref{Kind: kind, Name: name}
	}
	fields := api.Binding{PlacementRef: ref(placement)}
	for _, subject := range subjects {
		fields.Subjects = append(fields.Subjects, ref(subject))
	}
	o := api.PlacementBinding.New(base.Namespace, name)
	o.Rest = kube.Of(fields)
	return o
}

func restricted(binding *kube.Object) *kube.Object {
	o := binding.Copy()
	o.Rest = kube.Edit(o.Rest, func(b *api.Binding) { b.SubFilter = "restricted" })
	return o
}

func overriding(action string, binding *kube.Object) *kube.Object {
	o := binding.Copy()
	o.Rest = kube.Edit(o.Rest, func(b *api.Binding) { b.Overrides.RemediationAction = action })
	return o
}

func duSet(policies ...string) *kube.Object {
	return api.PolicySet.New(base.Namespace, "du").WithSpec(kube.Of(api.PolicySetSpec{Policies: policies}))
}

func excluding(policy, cluster string, set *kube.Object) *kube.Object {
	exclusions := []any{map[string]any{"policyName": policy, "clusterNames": []any{cluster}}}
	return set.WithSpec(kube.OfTree(kube.MergePatch(set.Spec.Tree(), map[string]any{"exclusions": exclusions})))
}

func elsewhere(o *kube.Object) *kube.Object {
	moved := o.Copy()
	moved.Namespace = "other"
	return moved
}

// fleet returns the names sno1 to snoN.
func fleet(n int) (clusters []string) {
	for i := range n {
		clusters = append(clusters, fmt.Sprintf("sno%d", i+1))
	}
	return clusters
}
