# What ACM brings to the OpenShift cluster that it is installed on. ${acm} and ${engine} are versions, such as 2.16.

kinds:
  - {apiVersion: multicluster.openshift.io/v1, kind: MultiClusterEngine, clusterScoped: true}
  - {apiVersion: operator.open-cluster-management.io/v1, kind: ClusterManager, clusterScoped: true}
  - {apiVersion: operator.open-cluster-management.io/v1, kind: Klusterlet, clusterScoped: true}
  - {apiVersion: config.open-cluster-management.io/v1alpha1, kind: KlusterletConfig, clusterScoped: true}
  - {apiVersion: addon.open-cluster-management.io/v1alpha1, kind: ClusterManagementAddOn, clusterScoped: true, alsoVersions: [v1beta1]}
  - {apiVersion: addon.open-cluster-management.io/v1alpha1, kind: AddOnTemplate, clusterScoped: true}
  - {apiVersion: addon.open-cluster-management.io/v1alpha1, kind: AddOnDeploymentConfig, alsoVersions: [v1beta1]}
  - {apiVersion: cluster.open-cluster-management.io/v1alpha1, kind: AddOnPlacementScore}
  - {apiVersion: cluster.open-cluster-management.io/v1beta1, kind: ClusterCurator}
  - {apiVersion: cluster.open-cluster-management.io/v1beta1, kind: BackupSchedule}
  - {apiVersion: cluster.open-cluster-management.io/v1beta1, kind: Restore}
  # Its backup component installs OADP, with no Subscription of the user's.
  - {apiVersion: oadp.openshift.io/v1alpha1, kind: DataProtectionApplication}
  - {apiVersion: velero.io/v1, kind: Backup}
  - {apiVersion: velero.io/v1, kind: BackupStorageLocation}
  - {apiVersion: velero.io/v1, kind: Restore}
  - {apiVersion: internal.open-cluster-management.io/v1beta1, kind: ManagedClusterInfo}
  - {apiVersion: imageregistry.open-cluster-management.io/v1alpha1, kind: ManagedClusterImageRegistry}
  - {apiVersion: authentication.open-cluster-management.io/v1beta1, kind: ManagedServiceAccount, alsoVersions: [v1alpha1]}
  - {apiVersion: rbac.open-cluster-management.io/v1alpha1, kind: ClusterPermission}
  - {apiVersion: apps.open-cluster-management.io/v1, kind: Subscription}
  - {apiVersion: apps.open-cluster-management.io/v1, kind: Channel}
  - {apiVersion: apps.open-cluster-management.io/v1, kind: HelmRelease}
  - {apiVersion: apps.open-cluster-management.io/v1alpha1, kind: SubscriptionReport}
  - {apiVersion: apps.open-cluster-management.io/v1beta1, kind: GitOpsCluster}
  - {apiVersion: app.k8s.io/v1beta1, kind: Application}
  - {apiVersion: discovery.open-cluster-management.io/v1, kind: DiscoveryConfig}
  - {apiVersion: discovery.open-cluster-management.io/v1, kind: DiscoveredCluster}
  - {apiVersion: search.open-cluster-management.io/v1alpha1, kind: Search, plural: searches}
  - {apiVersion: observability.open-cluster-management.io/v1beta2, kind: MultiClusterObservability, clusterScoped: true, alsoVersions: [v1beta1]}
  - {apiVersion: observability.open-cluster-management.io/v1beta1, kind: ObservabilityAddon}
  - {apiVersion: submarineraddon.open-cluster-management.io/v1alpha1, kind: SubmarinerConfig}
  - {apiVersion: wgpolicyk8s.io/v1alpha2, kind: PolicyReport}
  - {apiVersion: agent-install.openshift.io/v1beta1, kind: AgentServiceConfig, clusterScoped: true}
  - {apiVersion: hive.openshift.io/v1, kind: HiveConfig, clusterScoped: true}
  - {apiVersion: hive.openshift.io/v1, kind: MachinePool}
  - {apiVersion: hive.openshift.io/v1, kind: SyncSet}
  - {apiVersion: hive.openshift.io/v1, kind: SelectorSyncSet, clusterScoped: true}

namespaces: [open-cluster-management, open-cluster-management-hub, multicluster-engine, hive]

# The ClusterManagementAddOns.
addOns:
  [application-manager, cert-policy-controller, cluster-proxy, config-policy-controller, governance-policy-framework,
   managed-serviceaccount, search-collector, work-manager]

# A hub has one of each, under whatever name it was given.
singletons:
  - apiVersion: operators.coreos.com/v1
    kind: OperatorGroup
    metadata: {name: default, namespace: open-cluster-management}
    spec: {targetNamespaces: [open-cluster-management]}
  - apiVersion: operators.coreos.com/v1alpha1
    kind: Subscription
    metadata: {name: acm-operator-subscription, namespace: open-cluster-management}
    spec: {name: advanced-cluster-management, channel: "release-${acm}", installPlanApproval: Automatic, source: redhat-operators, sourceNamespace: openshift-marketplace}
    status: {state: AtLatestKnown, currentCSV: "advanced-cluster-management.v${acm}.0", installedCSV: "advanced-cluster-management.v${acm}.0"}
  - apiVersion: operators.coreos.com/v1
    kind: OperatorGroup
    metadata: {name: default, namespace: multicluster-engine}
    spec: {targetNamespaces: [multicluster-engine]}
  - apiVersion: operators.coreos.com/v1alpha1
    kind: Subscription
    metadata: {name: multicluster-engine, namespace: multicluster-engine}
    spec: {name: multicluster-engine, channel: "stable-${engine}", installPlanApproval: Automatic, source: redhat-operators, sourceNamespace: openshift-marketplace}
    status: {state: AtLatestKnown, currentCSV: "multicluster-engine.v${engine}.0", installedCSV: "multicluster-engine.v${engine}.0"}
  - apiVersion: operator.open-cluster-management.io/v1
    kind: MultiClusterHub
    metadata: {name: multiclusterhub, namespace: open-cluster-management}
    spec: {availabilityConfig: High, localClusterName: local-cluster}
    status:
      phase: Running
      currentVersion: "${acm}.0"
      desiredVersion: "${acm}.0"
      conditions: [{type: Complete, status: "True", reason: ComponentsAvailable}]
  - apiVersion: multicluster.openshift.io/v1
    kind: MultiClusterEngine
    metadata: {name: multiclusterengine}
    spec: {availabilityConfig: High, localClusterName: local-cluster, targetNamespace: multicluster-engine}
    status:
      phase: Available
      currentVersion: "${engine}.0"
      desiredVersion: "${engine}.0"
      conditions: [{type: Available, status: "True", reason: ComponentsAvailable}]

objects:
  - apiVersion: operators.coreos.com/v1alpha1
    kind: ClusterServiceVersion
    metadata: {name: "advanced-cluster-management.v${acm}.0", namespace: open-cluster-management}
    spec: {displayName: Advanced Cluster Management for Kubernetes, version: "${acm}.0"}
    status: {phase: Succeeded, reason: InstallSucceeded}
  - apiVersion: operators.coreos.com/v1alpha1
    kind: ClusterServiceVersion
    metadata: {name: "multicluster-engine.v${engine}.0", namespace: multicluster-engine}
    spec: {displayName: multicluster engine for Kubernetes, version: "${engine}.0"}
    status: {phase: Succeeded, reason: InstallSucceeded}
  - apiVersion: operator.open-cluster-management.io/v1
    kind: ClusterManager
    metadata: {name: cluster-manager}
    spec: {deployOption: {mode: Default}}
    status: {conditions: [{type: Applied, status: "True", reason: ClusterManagerApplied}]}
  - apiVersion: operator.open-cluster-management.io/v1
    kind: Klusterlet
    metadata: {name: klusterlet}
    spec: {clusterName: local-cluster, namespace: open-cluster-management-agent}
    status: {conditions: [{type: Available, status: "True", reason: KlusterletAvailable}]}
  - apiVersion: hive.openshift.io/v1
    kind: HiveConfig
    metadata: {name: hive}
    spec: {}
    status: {conditions: [{type: Ready, status: "True", reason: DeploymentSuccess}]}
  - apiVersion: search.open-cluster-management.io/v1alpha1
    kind: Search
    metadata: {name: search-v2-operator, namespace: open-cluster-management}
    spec: {}
