package registration

import (
	"strings"
	"sync"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// These are the specs of the ManifestWorks that every cluster has. They have the kinds and about the sizes of real
// ones. Nothing of them runs, so they only create: what an SNO was given of the real thing stays.

var klusterletKind = kube.NewKind(api.OperatorGroupOfOCM+"/v1", "Klusterlet", "", false)

var klusterletCRD = sync.OnceValue(func() *kube.Part {
	return workOf(withDescription(api.Definition(klusterletKind), api.StandIn(26)))
})

var klusterletManifests = sync.OnceValue(func() *kube.Part {
	return workOf(append(agentManifests(api.AgentNamespace, "klusterlet", 18),
		api.NewClusterRole("open-cluster-management:klusterlet-admin-aggregate-clusterrole", api.Allow("get list watch", klusterletKind.Group, klusterletKind.Plural)),
		api.Secret.New(api.AgentNamespace, "bootstrap-hub-kubeconfig"), api.Secret.New(api.AgentNamespace, "open-cluster-management-image-pull-credentials"),
		klusterletKind.New("", "klusterlet").WithSpec(kube.OfTree(map[string]any{"namespace": api.AgentNamespace})),
	)...)
})

// addOnManifests are by add-on. The policy add-ons' real works are large for their CRDs.
var addOnManifests = sync.OnceValue(func() map[string]*kube.Part {
	specs := map[string]*kube.Part{}
	for name := range enabledAddOns(nil) {
		kib := 12
		switch name {
		case api.FrameworkAddOn:
			kib = 30
		case configPolicyAddOn:
			kib = 76
		}
		specs[name] = workOf(agentManifests(api.AddOnNamespace, name, kib)...)
	}
	return specs
})

func withDescription(crd *kube.Object, text string) *kube.Object {
	spec := kube.OfText(crd.Spec.JSON())
	kube.Map(kube.At(kube.List(spec.Map()["versions"])[0], "schema", "openAPIV3Schema"))["description"] = text
	return crd.WithSpec(kube.OfTree(spec.Tree()))
}

// agentManifests returns a Deployment with its account and rights, and a ConfigMap of so many KiB for all else.
func agentManifests(namespace, name string, kib int) []*kube.Object {
	role := "open-cluster-management:" + name
	labels := map[string]any{"app": name}
	deployment := api.Deployment.New(namespace, name).WithSpec(kube.OfTree(map[string]any{
		"replicas": int64(1), "selector": map[string]any{"matchLabels": labels},
		"template": map[string]any{"metadata": map[string]any{"labels": labels}, "spec": map[string]any{
			"serviceAccountName": name, "containers": []any{map[string]any{"name": name, "image": "registry.invalid/" + name}},
		}},
	}))
	rest := api.ConfigMap.New(namespace, name+"-stand-in")
	rest.Rest = kube.OfTree(map[string]any{"data": map[string]any{"manifests": api.StandIn(kib)}})
	return []*kube.Object{
		api.Namespace.New("", namespace), api.ServiceAccount.New(namespace, name), api.NewClusterRole(role, api.Allow("get list watch", "", api.ConfigMap.Plural)),
		api.NewRoleBinding("", role, role, api.Account(namespace, name)), rest, deployment,
	}
}

func workOf(objects ...*kube.Object) *kube.Part {
	spec := api.WorkSpec{DeleteOption: api.DeleteOption{Policy: api.Orphan}}
	for _, o := range objects {
		spec.Workload.Manifests = append(spec.Workload.Manifests, kube.OfTree(o.Tree()))
		config := api.ManifestConfig{ID: api.ResourceID{Group: kube.GroupOf(o.APIVersion), Resource: strings.ToLower(o.Kind) + "s", Namespace: o.Namespace, Name: o.Name}}
		config.Update.Type = "CreateOnly"
		if o.Kind == api.Deployment.Name {
			config.Feedback = []api.FeedbackRule{{Type: "WellKnownStatus"}}
		}
		spec.Configs = append(spec.Configs, config)
	}
	return kube.Of(spec)
}
