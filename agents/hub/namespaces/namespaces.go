// Package namespaces gives each cluster's namespace on the hub what OpenShift's controllers put in every namespace.
package namespaces

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Agent runs on the hub. It leaves the namespaces alone that are no cluster's.
var Agent = reconcile.Agent{Name: "namespace-defaults", Start: func(env *reconcile.Env) []reconcile.Controller {
	came := func(c kube.Change) bool { return c.Old == nil }
	watches := []reconcile.Watch{reconcile.Self(api.Namespace).Where(came), reconcile.Self(api.ManagedCluster).Where(came)}
	for _, kind := range []*kube.Kind{api.RoleBinding, api.ConfigMap, api.Secret} {
		watches = append(watches, reconcile.Mapped(kind, reconcile.NamespaceAsName).Where(reconcile.Deleted))
	}
	watches = append(watches, reconcile.Mapped(api.ServiceAccount, reconcile.NamespaceAsName))
	return []reconcile.Controller{{Reconcile: reconcile.Once(func(key kube.Key) error { return furnish(env, key.Name) }), Watches: watches}}
}}

type configMapFields struct {
	Data map[string]string `json:"data"`
}

var (
	rootCA     = kube.Of(configMapFields{map[string]string{"ca.crt": api.StandIn(7)}})
	serviceCA  = kube.Of(configMapFields{map[string]string{"service-ca.crt": api.StandIn(1)}})
	pullSecret = kube.Of(api.SecretFields{Type: "kubernetes.io/dockercfg", Data: map[string]api.Bytes{
		".dockercfg": api.BytesOf([]byte(`{"registry.invalid":{"auth":"` + api.StandIn(4) + `"}}`)),
	}})
)

func furnish(env *reconcile.Env, namespace string) error {
	if api.LiveCluster(env.API, namespace) == nil {
		return nil
	}
	with := func(o *kube.Object, fields *kube.Part) *kube.Object {
		o.Rest = fields
		return o
	}
	err := env.API.Ensure(
		api.ServiceAccount.New(namespace, "builder"), api.ServiceAccount.New(namespace, "default"), api.ServiceAccount.New(namespace, "deployer"),
		api.NewRoleBinding(namespace, "system:deployers", "system:deployer", api.Account(namespace, "deployer")),
		api.NewRoleBinding(namespace, "system:image-builders", "system:image-builder", api.Account(namespace, "builder")),
		api.NewRoleBinding(namespace, "system:image-pullers", "system:image-puller", api.Group("system:serviceaccounts:"+namespace)),
		with(api.ConfigMap.New(namespace, "kube-root-ca.crt"), rootCA), with(api.ConfigMap.New(namespace, "openshift-service-ca.crt"), serviceCA),
	)
	if err != nil {
		return err
	}
	for _, account := range env.API.List(api.ServiceAccount, namespace) {
		name := account.Name + "-dockercfg-" + env.Draws.For("dockercfg", namespace, account.Name).Suffix()
		if err := env.API.Ensure(with(api.Secret.New(namespace, name), pullSecret).OwnedBy(account)); err != nil {
			return err
		}
	}
	return nil
}
