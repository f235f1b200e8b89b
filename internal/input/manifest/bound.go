package manifest

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// EnabledPolicies returns those of byRef that a binding in a namespace names, itself or through sets.
func EnabledPolicies(b *kube.Object, namespace string, byRef map[history.Ref]Manifest) (policies []Manifest) {
	names := binding.PolicyNames(b, func(name string) *kube.Object {
		return byRef[history.Ref{Kind: api.PolicySet.Name, Namespace: namespace, Name: name}].Object
	})
	for _, name := range names {
		policy, exists := byRef[history.Ref{Kind: api.Policy.Name, Namespace: namespace, Name: name}]
		if exists && !kube.As[api.PolicySpec](policy.Spec).Disabled {
			policies = append(policies, policy)
		}
	}
	return policies
}
