// Package api declares the kinds that agents work with, and Go types for the fields they use.
// Field names are those of the real APIs; fields that no agent needs are left out.
package api

import (
	"slices"

	"github.com/snosim/snosim/internal/kube"
)

const namespaced, clusterScoped = true, false

// Kubernetes' own kinds that agents use. Builtin lists them all.
var (
	Namespace      = builtin("v1", "Namespace", clusterScoped, true)
	ConfigMap      = builtin("v1", "ConfigMap", namespaced, false)
	Secret         = builtin("v1", "Secret", namespaced, false)
	Event          = builtin("v1", "Event", namespaced, false)
	Node           = builtin("v1", "Node", clusterScoped, true)
	Deployment     = builtin("apps/v1", "Deployment", namespaced, true)
	Lease          = builtin("coordination.k8s.io/v1", "Lease", namespaced, false)
	CRD            = builtin("apiextensions.k8s.io/v1", "CustomResourceDefinition", clusterScoped, true)
	ServiceAccount = builtin("v1", "ServiceAccount", namespaced, false)
	Job            = builtin("batch/v1", "Job", namespaced, true)

	ClusterRole        = builtin("rbac.authorization.k8s.io/v1", "ClusterRole", clusterScoped, false)
	ClusterRoleBinding = builtin("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", clusterScoped, false)
	RoleBinding        = builtin("rbac.authorization.k8s.io/v1", "RoleBinding", namespaced, false)
	CSR                = builtin("certificates.k8s.io/v1", "CertificateSigningRequest", clusterScoped, true)
)

// The kinds of the policy stack.
var (
	Policy              = custom(PolicyGroup+"/v1", "Policy", namespaced)
	PolicySet           = custom(PolicyGroup+"/v1beta1", "PolicySet", namespaced)
	PlacementBinding    = custom(PolicyGroup+"/v1", "PlacementBinding", namespaced, "placementRef", "subjects", "bindingOverrides", "subFilter")
	ConfigurationPolicy = closedSpec(custom(PolicyGroup+"/v1", "ConfigurationPolicy", namespaced), configShape)
	OperatorPolicy      = closedSpec(custom(PolicyGroup+"/v1beta1", "OperatorPolicy", namespaced), operatorPolicyShape)
	PlacementRule       = custom("apps.open-cluster-management.io/v1", "PlacementRule", namespaced)
	Placement           = custom(ClusterGroup+"/v1beta1", "Placement", namespaced)
	PlacementDecision   = custom(ClusterGroup+"/v1beta1", "PlacementDecision", namespaced)
	ClusterSet          = alsoAt(custom(ClusterGroup+"/v1beta2", "ManagedClusterSet", clusterScoped), "v1beta1")
	ClusterSetBinding   = alsoAt(custom(ClusterGroup+"/v1beta2", "ManagedClusterSetBinding", namespaced), "v1beta1")
	CGU                 = custom("ran.openshift.io/v1alpha1", "ClusterGroupUpgrade", namespaced)
)

// The kinds of registration.
var (
	ManagedCluster        = custom(ClusterGroup+"/v1", "ManagedCluster", clusterScoped)
	AddOn                 = custom("addon.open-cluster-management.io/v1alpha1", "ManagedClusterAddOn", namespaced)
	KlusterletAddonConfig = custom("agent.open-cluster-management.io/v1", "KlusterletAddonConfig", namespaced)
	View                  = custom("view.open-cluster-management.io/v1beta1", "ManagedClusterView", namespaced)
	Action                = custom("action.open-cluster-management.io/v1beta1", "ManagedClusterAction", namespaced)
	// ClusterInfo is served with the full footprint only: elsewhere a template that read one would find none, in silence.
	ClusterInfo = custom("internal.open-cluster-management.io/v1beta1", "ManagedClusterInfo", namespaced)
)

// The kinds of provisioning.
var (
	ClusterInstance     = custom("siteconfig.open-cluster-management.io/v1alpha1", "ClusterInstance", namespaced)
	BareMetalHost       = custom("metal3.io/v1alpha1", "BareMetalHost", namespaced)
	DataImage           = custom("metal3.io/v1alpha1", "DataImage", namespaced)
	InfraEnv            = custom("agent-install.openshift.io/v1beta1", "InfraEnv", namespaced)
	Agent               = custom("agent-install.openshift.io/v1beta1", "Agent", namespaced)
	NMStateConfig       = custom("agent-install.openshift.io/v1beta1", "NMStateConfig", namespaced)
	AgentClusterInstall = custom("extensions.hive.openshift.io/v1beta1", "AgentClusterInstall", namespaced)
	ImageClusterInstall = custom("extensions.hive.openshift.io/v1alpha1", "ImageClusterInstall", namespaced)
	ClusterDeployment   = custom("hive.openshift.io/v1", "ClusterDeployment", namespaced)
	ClusterImageSet     = custom("hive.openshift.io/v1", "ClusterImageSet", clusterScoped)
	ClusterPool         = custom("hive.openshift.io/v1", "ClusterPool", namespaced)
	ClusterClaim        = custom("hive.openshift.io/v1", "ClusterClaim", namespaced)
)

// The kinds of upgrades. An SNO serves ImageBasedUpgrade once the lifecycle agent is installed.
var (
	ManifestWork           = custom("work.open-cluster-management.io/v1", "ManifestWork", namespaced)
	ManifestWorkReplicaSet = custom("work.open-cluster-management.io/v1alpha1", "ManifestWorkReplicaSet", namespaced)
	GroupUpgrade           = custom("lcm.openshift.io/v1alpha1", "ImageBasedGroupUpgrade", namespaced)
	PreCachingConfig       = custom("ran.openshift.io/v1alpha1", "PreCachingConfig", namespaced)
	ImageBasedUpgrade      = custom("lca.openshift.io/v1", "ImageBasedUpgrade", clusterScoped)
)

// The OpenShift kinds that an SNO's agents use.
var (
	CatalogSource     = custom("operators.coreos.com/v1alpha1", "CatalogSource", namespaced)
	Subscription      = custom("operators.coreos.com/v1alpha1", "Subscription", namespaced)
	InstallPlan       = custom("operators.coreos.com/v1alpha1", "InstallPlan", namespaced)
	CSV               = custom("operators.coreos.com/v1alpha1", "ClusterServiceVersion", namespaced)
	OperatorGroup     = alsoAt(custom("operators.coreos.com/v1", "OperatorGroup", namespaced), "v1alpha2")
	Operator          = custom("operators.coreos.com/v1", "Operator", clusterScoped)
	PackageManifest   = custom("packages.operators.coreos.com/v1", "PackageManifest", namespaced)
	OperatorHub       = custom("config.openshift.io/v1", "OperatorHub", clusterScoped)
	MachineConfig     = custom("machineconfiguration.openshift.io/v1", "MachineConfig", clusterScoped)
	MachineConfigPool = custom("machineconfiguration.openshift.io/v1", "MachineConfigPool", clusterScoped)
	SpokeClusterClaim = custom(ClusterGroup+"/v1alpha1", "ClusterClaim", clusterScoped)
)

// Builtin lists the kinds of Kubernetes itself that a fake cluster serves.
var Builtin = []*kube.Kind{
	Namespace, ConfigMap, Secret, Event, Node, Deployment, Lease, CRD, ServiceAccount, Job, ClusterRole, ClusterRoleBinding,
	builtin("v1", "Pod", namespaced, true),
	builtin("v1", "PodTemplate", namespaced, false),
	builtin("v1", "ReplicationController", namespaced, true),
	builtin("v1", "Service", namespaced, true),
	builtin("v1", "Endpoints", namespaced, false),
	builtin("v1", "LimitRange", namespaced, false),
	builtin("v1", "ResourceQuota", namespaced, true),
	builtin("v1", "PersistentVolume", clusterScoped, true),
	builtin("v1", "PersistentVolumeClaim", namespaced, true),
	builtin("apps/v1", "DaemonSet", namespaced, true),
	builtin("apps/v1", "StatefulSet", namespaced, true),
	builtin("apps/v1", "ReplicaSet", namespaced, true),
	builtin("batch/v1", "CronJob", namespaced, true),
	builtin("rbac.authorization.k8s.io/v1", "Role", namespaced, false),
	RoleBinding,
	builtin("networking.k8s.io/v1", "NetworkPolicy", namespaced, false),
	builtin("networking.k8s.io/v1", "Ingress", namespaced, true),
	builtin("networking.k8s.io/v1", "IngressClass", clusterScoped, false),
	builtin("storage.k8s.io/v1", "StorageClass", clusterScoped, false),
	builtin("storage.k8s.io/v1", "CSIDriver", clusterScoped, false),
	builtin("scheduling.k8s.io/v1", "PriorityClass", clusterScoped, false),
	builtin("node.k8s.io/v1", "RuntimeClass", clusterScoped, false),
	builtin("policy/v1", "PodDisruptionBudget", namespaced, true),
	alsoAt(builtin("autoscaling/v2", "HorizontalPodAutoscaler", namespaced, true), "v1"),
	CSR,
	builtin("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", clusterScoped, false),
	builtin("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", clusterScoped, false),
	builtin("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", clusterScoped, true),
	builtin("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", clusterScoped, false),
}

// HubCustom lists the kinds whose CRDs a hub has. No built-in agent uses the unnamed ones,
// but real controllers watch them.
var HubCustom = []*kube.Kind{
	Policy, PolicySet, PlacementBinding, PlacementRule, Placement, PlacementDecision, ClusterSet, ClusterSetBinding, CGU,
	ManagedCluster, AddOn, KlusterletAddonConfig, View, Action,
	ClusterInstance, BareMetalHost, DataImage, InfraEnv, Agent, NMStateConfig, AgentClusterInstall, ImageClusterInstall,
	ClusterDeployment, ClusterImageSet, ClusterPool, ClusterClaim,
	custom(PolicyGroup+"/v1beta1", "PolicyAutomation", namespaced),
	ManifestWork, ManifestWorkReplicaSet, GroupUpgrade, PreCachingConfig,
}

// FullHubCustom is HubCustom under the full footprint.
var FullHubCustom = append(slices.Clip(HubCustom), ClusterInfo)

// BuiltinKinds and HubKinds are for looking up what any cluster, and any hub, serves. Do not change them.
var (
	BuiltinKinds = kube.NewKinds(Builtin)
	HubKinds     = kube.NewKinds(Builtin, HubCustom)
)

// SpokeCustom lists the custom kinds that an SNO's agents need. Its other stock kinds are data.
var SpokeCustom = slices.Concat([]*kube.Kind{Policy}, KindsOfTemplates(), []*kube.Kind{
	SpokeClusterClaim, CatalogSource, Subscription, InstallPlan, CSV, OperatorGroup, Operator, PackageManifest, OperatorHub,
	MachineConfig, MachineConfigPool,
})

func builtin(apiVersion, name string, namespaced, hasStatus bool) *kube.Kind {
	kind := kube.NewKind(apiVersion, name, "", namespaced)
	kind.Builtin, kind.HasStatusSubresource = true, hasStatus
	return kind
}

func custom(apiVersion, name string, namespaced bool, fields ...string) *kube.Kind {
	kind := kube.NewKind(apiVersion, name, "", namespaced)
	kind.Fields = append([]string{}, fields...)
	return kind
}

func closedSpec(kind *kube.Kind, shape kube.Shape) *kube.Kind {
	kind.SpecShape = shape
	return kind
}

func alsoAt(kind *kube.Kind, versions ...string) *kube.Kind {
	kind.OtherVersions = versions
	return kind
}

// Held reports whether finalizers would keep the object from going. A namespace has more of them in its spec.
func Held(o *kube.Object) bool {
	return len(o.Finalizers) > 0 || o.Kind == Namespace.Name && len(kube.List(kube.At(o.Spec.Tree(), "finalizers"))) > 0
}

// The limits of an API server.
const (
	MaxObjectBytes     = 1536 << 10 // etcd's default limit on a request
	MaxAnnotationBytes = 256 << 10
)
