package registration

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// addOnRoles hold what the add-ons that use the hub may do in their cluster's namespace.
var addOnRoles = map[string]*kube.Object{
	api.WorkManagerAddOn: api.NewClusterRole(addOnRole(api.WorkManagerAddOn),
		api.Allow("get list watch update patch", api.ClusterInfo.Group, "managedclusterinfos managedclusterinfos/status"),
		api.Allow("get list watch update patch", api.View.Group, "managedclusterviews managedclusterviews/status"),
		api.Allow("get list watch update patch", api.Action.Group, "managedclusteractions managedclusteractions/status"),
	),
	api.FrameworkAddOn: api.NewClusterRole(addOnRole(api.FrameworkAddOn),
		api.Allow("get list watch update patch", api.PolicyGroup, "policies policies/status"),
		api.Allow("get list watch", "", api.Secret.Plural, api.EncryptionKeySecret),
		api.Allow("create patch update", "", api.Event.Plural),
	),
}

func addOnRole(addOn string) string { return "open-cluster-management:" + addOn + "-hub" }

func addOnOfLabel(o *kube.Object) kube.Key {
	return kube.Key{Namespace: o.Namespace, Name: o.Labels[api.AddOnNameLabel]}
}

// deployControllers do what the manager of each add-on does: rights, a certificate, a ManifestWork, and their conditions.
func deployControllers(env *reconcile.Env) []reconcile.Controller {
	return []reconcile.Controller{
		{Reconcile: reconcile.Once(func(key kube.Key) error { return deploy(env, key) }), Watches: []reconcile.Watch{
			reconcile.Self(api.AddOn), reconcile.Mapped(api.ManifestWork, addOnOfLabel), reconcile.Mapped(api.RoleBinding, addOnOfLabel).Where(reconcile.Deleted),
		}},
		approver(env, "AutoApprovedByHubCSRApprovingController", "The subject is the add-on's.", func(r request) bool { return r.isForAddOn(env.API) }),
	}
}

func deploy(env *reconcile.Env, key kube.Key) error {
	addOn := env.API.Get(api.AddOn, key)
	manifests, managed := addOnManifests()[key.Name]
	if !managed || !addOn.Live() || api.LiveCluster(env.API, key.Namespace) == nil {
		return nil
	}
	if role := addOnRoles[key.Name]; role != nil {
		if err := env.API.Ensure(role); err != nil {
			return err
		}
	}
	label, role := map[string]string{api.AddOnNameLabel: key.Name}, addOnRole(key.Name)
	binding := api.NewRoleBinding(key.Namespace, role, role, api.Group(api.AddOnGroupOf(key.Namespace, key.Name)))
	work := api.ManifestWork.New(key.Namespace, "addon-"+key.Name+"-deploy-0").WithSpec(manifests)
	if err := env.API.Ensure(binding.WithLabels(label).OwnedBy(addOn), work.WithLabels(label).OwnedBy(addOn)); err != nil {
		return err
	}
	// Different controllers write these, so each is a write of its own.
	for _, change := range deployment(env, key, api.ConditionsOf(env.API.Get(api.ManifestWork, work.Key()))) {
		var err error
		addOn, err = env.API.SetStatus(addOn, kube.Edit(addOn.Status, change))
		if err != nil {
			return err
		}
	}
	return nil
}

// deployment returns the changes that bring an add-on's status up to its work's.
func deployment(env *reconcile.Env, addOn kube.Key, work api.Conditions) []func(*api.AddOnStatus) {
	set := func(condition, status, reason, message string) func(*api.AddOnStatus) {
		return func(s *api.AddOnStatus) {
			s.Conditions = s.Conditions.Set(env.Now(), condition, status, reason, message)
		}
	}
	changes := []func(*api.AddOnStatus){
		set("Configured", api.True, "ConfigurationsConfigured", "Configurations configured"),
		func(s *api.AddOnStatus) {
			s.Namespace = api.AddOnNamespace
			s.Registrations = []api.Registration{{SignerName: api.ClientSigner, Subject: api.AddOnSubject(addOn.Namespace, addOn.Name)}}
			s.Conditions = s.Conditions.Set(env.Now(), "RegistrationApplied", api.True, "SetPermissionApplied", "Registration of the addon agent is configured")
		},
	}
	switch work.Get(api.WorkApplied).Status {
	case api.True:
		changes = append(changes, set("ManifestApplied", api.True, "AddonManifestApplied", "manifests of addon are applied successfully"))
	case api.False:
		changes = append(changes, set("ManifestApplied", api.False, "ManifestWorkApplyFailed", "failed to apply the manifests of addon"))
	}
	if work.IsTrue(api.WorkAvailable) {
		return append(changes, set("Progressing", api.False, "Completed", "completed with no errors."))
	}
	return append(changes, set("Progressing", api.True, "Progressing", "progressing... work is not ready"))
}
