package api

import (
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/snosim/snosim/internal/kube"
)

// Allow returns a rule. Verbs and resources have spaces between them.
func Allow(verbs, group, resources string, names ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{Verbs: strings.Fields(verbs), APIGroups: []string{group}, Resources: strings.Fields(resources), ResourceNames: names}
}

type roleFields struct {
	Rules []rbacv1.PolicyRule `json:"rules"`
}

type bindingFields struct {
	RoleRef  rbacv1.RoleRef   `json:"roleRef"`
	Subjects []rbacv1.Subject `json:"subjects"`
}

// NewClusterRole returns a ClusterRole.
func NewClusterRole(name string, rules ...rbacv1.PolicyRule) *kube.Object {
	role := ClusterRole.New("", name)
	role.Rest = kube.Of(roleFields{rules})
	return role
}

// NewRoleBinding gives a subject a ClusterRole in a namespace or, with "", everywhere.
func NewRoleBinding(namespace, name, role string, subject rbacv1.Subject) *kube.Object {
	binding := RoleBinding.New(namespace, name)
	if namespace == "" {
		binding = ClusterRoleBinding.New("", name)
	}
	binding.Rest = kube.Of(bindingFields{rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: ClusterRole.Name, Name: role}, []rbacv1.Subject{subject}})
	return binding
}

// Group returns a group as the subject of a binding.
func Group(name string) rbacv1.Subject {
	return rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: name}
}

// User returns a user as the subject of a binding.
func User(name string) rbacv1.Subject {
	return rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: name}
}

// Account returns a ServiceAccount as the subject of a binding.
func Account(namespace, name string) rbacv1.Subject {
	return rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: name}
}

// BootstrapRules are what a klusterlet may do before it has a certificate.
var BootstrapRules = []rbacv1.PolicyRule{
	Allow("create get list watch", CSR.Group, CSR.Plural),
	Allow("create get list watch", ClusterGroup, ManagedCluster.Plural),
}
