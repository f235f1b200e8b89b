package talm

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// selectClusters returns the named clusters in order, then the selected ones; or one that is missing.
func (u *upgrade) selectClusters() (clusters []string, missing string) {
	seen := map[string]bool{}
	add := func(name string) {
		if !seen[name] {
			seen[name], clusters = true, append(clusters, name)
		}
	}
	for _, name := range u.spec.Clusters {
		if u.API.Get(api.ManagedCluster, kube.Key{Name: name}) == nil {
			return nil, name
		}
		add(name)
	}
	var selectors []labels.Selector
	for _, text := range u.spec.ClusterSelector {
		if selector, err := labels.Parse(text); err == nil {
			selectors = append(selectors, selector)
		}
	}
	for i := range u.spec.ClusterLabelSelectors {
		selectors = append(selectors, api.Selector(&u.spec.ClusterLabelSelectors[i]))
	}
	if selectors != nil {
		for _, cluster := range u.API.List(api.ManagedCluster, "") {
			if slices.ContainsFunc(selectors, func(s labels.Selector) bool { return s.Matches(labels.Set(cluster.Labels)) }) {
				add(cluster.Name)
			}
		}
	}
	return clusters, ""
}

// survey is what the clusters' replicas say of each policy name.
type survey struct {
	namespaces           map[string][]string
	enforced, unresolved map[string]bool
}

func (u *upgrade) survey(clusters []string) survey {
	s := survey{map[string][]string{}, map[string]bool{}, map[string]bool{}}
	for _, cluster := range clusters {
		for _, replica := range u.API.List(api.Policy, cluster) {
			root := api.RootOf(replica.Name)
			if !informs(replica) {
				s.enforced[root.Name] = true
				continue
			}
			if !slices.Contains(s.namespaces[root.Name], root.Namespace) {
				s.namespaces[root.Name] = append(s.namespaces[root.Name], root.Namespace)
			}
			s.unresolved[root.Name] = s.unresolved[root.Name] || tmpl.HasHub(replica.Spec)
		}
	}
	return s
}

// validate returns the roots of the managed policies, or why the CGU cannot run.
func (u *upgrade) validate(clusters []string) (roots []*kube.Object, reason, message string) {
	s := u.survey(clusters)
	ambiguous := map[string][]string{}
	for name, namespaces := range s.namespaces {
		if len(namespaces) > 1 {
			ambiguous[name] = slices.Sorted(slices.Values(namespaces))
		}
	}
	if len(ambiguous) > 0 {
		return nil, api.AmbiguousNames, fmt.Sprintf("Managed policy name should be unique, but found duplicates in different namespaces: %s", kube.Of(ambiguous).JSON())
	}
	var missing, invalid []string
	for _, name := range u.spec.ManagedPolicies {
		var root *kube.Object
		if namespaces := s.namespaces[name]; namespaces != nil {
			root = u.API.Get(api.Policy, kube.Key{Namespace: namespaces[0], Name: name})
		}
		switch {
		case root == nil && s.enforced[name]:
		case root == nil:
			missing = append(missing, name)
		case s.unresolved[name]:
			invalid = append(invalid, name)
		default:
			roots = append(roots, root)
		}
	}
	switch {
	case missing != nil:
		return nil, api.NotAllPoliciesExist, fmt.Sprintf("Missing managed policies: %v ", missing)
	case invalid != nil:
		return nil, api.NotAllPoliciesExist, fmt.Sprintf("Invalid managed policies: %v ", invalid)
	}
	reason, message = misordered(roots)
	return roots, reason, message
}

func misordered(roots []*kube.Object) (reason, message string) {
	for i, root := range roots {
		for _, d := range kube.As[api.PolicySpec](root.Spec).Dependencies {
			named := func(o *kube.Object) bool { return o.Name == d.Name || api.ReplicaName(o.Key()) == d.Name }
			if strings.EqualFold(d.Kind, api.Policy.Name) && slices.ContainsFunc(roots[i+1:], named) {
				return api.UnresolvableDependency, fmt.Sprintf("Managed Policy %s depends on %s, which is to be remediated later", root.Name, d.Name)
			}
		}
	}
	return "", ""
}

// needs reports whether a cluster is not yet through with a policy, as far as the root's status tells.
func needs(root *kube.Object, cluster string) (unmet, listed bool) {
	status := api.RootStatusOf(root)
	at, listed := status.Search(cluster)
	return len(status.Clusters) == 0 || listed && status.Clusters[at].Compliant != api.Compliant, listed
}

func checksStatus(root *kube.Object) bool {
	return slices.ContainsFunc(api.Wanted(root), func(t api.ObjectTemplate) bool { return t.Definition.Map()["status"] != nil })
}

// plan picks the policies to enforce and cuts the clusters into batches. It returns those with nothing to do.
func (u *upgrade) plan(clusters []string, roots []*kube.Object) (compliant []string) {
	s := &u.status
	s.Policies, s.CompliantBefore, s.Plan = nil, nil, nil
	behind := map[string]bool{}
	for _, root := range roots {
		needed := checksStatus(root)
		for _, cluster := range clusters {
			if unmet, _ := needs(root, cluster); unmet {
				behind[cluster], needed = true, true
			}
		}
		if needed {
			s.Policies = append(s.Policies, api.Ref{Namespace: root.Namespace, Name: root.Name})
		} else {
			s.CompliantBefore = append(s.CompliantBefore, root.Name)
		}
	}
	for _, canary := range u.spec.Strategy.Canaries {
		if behind[canary] {
			s.Plan = append(s.Plan, []string{canary})
		}
	}
	var rest []string
	for _, cluster := range clusters {
		if !behind[cluster] {
			compliant = append(compliant, cluster)
		} else if !slices.Contains(u.spec.Strategy.Canaries, cluster) {
			rest = append(rest, cluster)
		}
	}
	s.ComputedMaxConcurrency = max(1, min(u.spec.Strategy.MaxConcurrency, len(clusters)))
	s.Plan = slices.AppendSeq(s.Plan, slices.Chunk(rest, s.ComputedMaxConcurrency))
	return compliant
}
