package registration

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// AddOns makes the add-ons that a KlusterletAddonConfig asks for, and mirrors their health.
var AddOns = reconcile.Agent{Name: "addon-manager", Start: func(env *reconcile.Env) []reconcile.Controller {
	return withFootprint(env, deployControllers, reconcile.Controller{
		Reconcile: reconcile.Once(func(key kube.Key) error { return syncAddOns(env, key) }),
		Watches: []reconcile.Watch{
			reconcile.Self(api.ManagedCluster).Where(func(c kube.Change) bool {
				return c.Old == nil || api.ConditionsOf(c.Old).Get(api.Available) != api.ConditionsOf(c.New).Get(api.Available)
			}),
			reconcile.Mapped(api.KlusterletAddonConfig, reconcile.NamespaceAsName), reconcile.Mapped(api.AddOn, reconcile.NamespaceAsName),
		},
	})
}}

const configPolicyAddOn = "config-policy-controller"

var addOnSpec = kube.Of(api.AddOnSpec{InstallNamespace: api.AddOnNamespace})

func enabledAddOns(config *kube.Object) map[string]bool {
	spec := &api.AddonConfigSpec{}
	if config.Live() {
		spec = kube.As[api.AddonConfigSpec](config.Spec)
	}
	return map[string]bool{
		api.WorkManagerAddOn: true, configPolicyAddOn: spec.PolicyController.Enabled, api.FrameworkAddOn: spec.PolicyController.Enabled,
		"application-manager": spec.ApplicationManager.Enabled, "cert-policy-controller": spec.CertPolicyController.Enabled,
		"search-collector": spec.SearchCollector.Enabled,
	}
}

func syncAddOns(env *reconcile.Env, key kube.Key) error {
	cluster := api.LiveCluster(env.API, key.Name)
	if cluster == nil {
		return nil
	}
	available, labels := api.ConditionsOf(cluster).Get(api.Available), map[string]string{}
	enabled := enabledAddOns(env.API.Get(api.KlusterletAddonConfig, kube.Key{Namespace: key.Name, Name: key.Name}))
	for _, name := range kube.Keys(enabled) {
		addOn, err := env.API.Get(api.AddOn, kube.Key{Namespace: key.Name, Name: name}), error(nil)
		switch {
		case !enabled[name]:
			err = env.API.Delete(addOn)
		case addOn == nil:
			addOn, err = env.API.Create(api.AddOn.New(key.Name, name).WithSpec(addOnSpec))
		case available.Status == api.Unknown:
			addOn, err = api.SetConditions(env.API, addOn, api.ConditionsOf(addOn).Set(env.Now(), "Available", api.Unknown, available.Reason, available.Message))
		}
		if err != nil {
			return err
		}
		if label := "feature.open-cluster-management.io/addon-" + name; api.ConditionsOf(addOn).IsTrue("Available") {
			labels[label] = "available"
		} else if enabled[name] {
			labels[label] = "unreachable"
		}
	}
	return reconcile.Err(env.API.Save(cluster, cluster.WithLabels(labels)))
}
