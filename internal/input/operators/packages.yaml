# What is known of packages where a scenario gives no catalog. No released index was read, so a channel
# that is not listed here is only warned of. A later entry adds to the earlier ones of its package.
- package: ptp-operator
  channels: [stable]
  version: ${minor}.0
  installModes: [OwnNamespace, SingleNamespace]
  namespace: openshift-ptp
  kinds:
    - {apiVersion: ptp.openshift.io/v1, kind: PtpConfig}
    - {apiVersion: ptp.openshift.io/v1, kind: PtpOperatorConfig}
    - {apiVersion: ptp.openshift.io/v1, kind: NodePtpDevice}

- package: sriov-network-operator
  channels: [stable]
  version: ${minor}.0
  installModes: [OwnNamespace, SingleNamespace]
  namespace: openshift-sriov-network-operator
  kinds:
    - {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovOperatorConfig}
    - {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovNetwork}
    - {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovIBNetwork}
    - {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovNetworkNodePolicy}
    - {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovNetworkNodeState}
    - {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovNetworkPoolConfig}

# Logging 5 is on stable and stable-5.Y. Logging 6 has its forwarder in another group, and no ClusterLogging.
- package: cluster-logging
  channels: [stable, stable-5.*, stable-6.*]
  version: 5.9.0
  namespace: openshift-logging
  deployment: cluster-logging-operator
  kinds:
    - {apiVersion: logging.openshift.io/v1, kind: ClusterLogging, notOnChannels: [stable-6*]}
    - {apiVersion: logging.openshift.io/v1, kind: ClusterLogForwarder, notOnChannels: [stable-6*]}
    - {apiVersion: logging.openshift.io/v1alpha1, kind: LogFileMetricExporter}
    - {apiVersion: observability.openshift.io/v1, kind: ClusterLogForwarder, notOnChannels: [stable, stable-5*]}
- {package: cluster-logging, since: "4.16", defaultChannel: stable-6.0}
- {package: cluster-logging, since: "4.18", defaultChannel: stable-6.1}
- {package: cluster-logging, since: "4.19", defaultChannel: stable-6.2}
- {package: cluster-logging, since: "4.21", defaultChannel: stable-6.4}
- {package: cluster-logging, since: "4.22", defaultChannel: stable-6.5}

- package: loki-operator
  channels: [stable, stable-5.*, stable-6.*]
  version: 5.9.0
  installModes: [AllNamespaces]
  namespace: openshift-operators-redhat
  deployment: loki-operator-controller-manager
  kinds:
    - {apiVersion: loki.grafana.com/v1, kind: LokiStack}
    - {apiVersion: loki.grafana.com/v1, kind: AlertingRule}
    - {apiVersion: loki.grafana.com/v1, kind: RecordingRule}
    - {apiVersion: loki.grafana.com/v1, kind: RulerConfig}
- {package: loki-operator, since: "4.16", defaultChannel: stable-6.0}
- {package: loki-operator, since: "4.18", defaultChannel: stable-6.1}
- {package: loki-operator, since: "4.19", defaultChannel: stable-6.2}
- {package: loki-operator, since: "4.21", defaultChannel: stable-6.4}
- {package: loki-operator, since: "4.22", defaultChannel: stable-6.5}

- package: local-storage-operator
  channels: [stable]
  version: ${minor}.0
  installModes: [OwnNamespace, SingleNamespace]
  namespace: openshift-local-storage
  kinds:
    - {apiVersion: local.storage.openshift.io/v1, kind: LocalVolume}
    - {apiVersion: local.storage.openshift.io/v1alpha1, kind: LocalVolumeSet}
    - {apiVersion: local.storage.openshift.io/v1alpha1, kind: LocalVolumeDiscovery}

- package: lvms-operator
  channels: [stable, stable-4.*]
  defaultChannel: stable-${minor}
  version: ${minor}.0
  installModes: [OwnNamespace, SingleNamespace]
  namespace: openshift-storage
  kinds:
    - {apiVersion: lvm.topolvm.io/v1alpha1, kind: LVMCluster}
    - {apiVersion: lvm.topolvm.io/v1alpha1, kind: LVMVolumeGroup}

- package: sriov-fec
  catalog: certified-operators
  channels: [stable]
  version: 2.0.0
  installModes: [OwnNamespace, SingleNamespace, AllNamespaces]
  namespace: vran-acceleration-operators
  deployment: sriov-fec-controller-manager
  kinds:
    - {apiVersion: sriovfec.intel.com/v2, kind: SriovFecClusterConfig}
    - {apiVersion: sriovfec.intel.com/v2, kind: SriovFecNodeConfig}
    - {apiVersion: sriovvrb.intel.com/v1, kind: SriovVrbClusterConfig}

- package: lifecycle-agent
  channels: [stable, 4.*]
  version: ${minor}.0
  installModes: [OwnNamespace]
  namespace: openshift-lifecycle-agent
  deployment: lifecycle-agent-controller-manager
  kinds:
    - {apiVersion: lca.openshift.io/v1, kind: ImageBasedUpgrade, clusterScoped: true}
    - {apiVersion: lca.openshift.io/v1, kind: SeedGenerator, clusterScoped: true}

- package: redhat-oadp-operator
  channels: [stable, stable-1.*]
  defaultChannel: stable-1.3
  version: 1.5.0
  csvPrefix: oadp-operator.v
  installModes: [OwnNamespace]
  namespace: openshift-adp
  deployment: openshift-adp-controller-manager
  kinds:
    - {apiVersion: oadp.openshift.io/v1alpha1, kind: DataProtectionApplication}
    - {apiVersion: velero.io/v1, kind: Backup}
    - {apiVersion: velero.io/v1, kind: Restore}
    - {apiVersion: velero.io/v1, kind: BackupStorageLocation}
- {package: redhat-oadp-operator, since: "4.16", defaultChannel: stable-1.4}
- {package: redhat-oadp-operator, since: "4.19", defaultChannel: stable}

- package: metallb-operator
  channels: [stable]
  version: ${minor}.0
  installModes: [OwnNamespace, SingleNamespace]
  namespace: metallb-system
  deployment: metallb-operator-controller-manager
  kinds:
    - {apiVersion: metallb.io/v1beta1, kind: MetalLB}
    - {apiVersion: metallb.io/v1beta1, kind: IPAddressPool}
    - {apiVersion: metallb.io/v1beta1, kind: BGPAdvertisement}
    - {apiVersion: metallb.io/v1beta1, kind: L2Advertisement}
    - {apiVersion: metallb.io/v1beta1, kind: BFDProfile}
    - {apiVersion: metallb.io/v1beta1, kind: Community}
    - {apiVersion: metallb.io/v1beta1, kind: BGPPeer, alsoVersions: [v1beta2]}
- {package: metallb-operator, since: "4.11", installModes: [AllNamespaces]}

- package: kubernetes-nmstate-operator
  channels: [stable]
  version: ${minor}.0
  csvPrefix: kubernetes-nmstate-operator.
  installModes: [OwnNamespace, SingleNamespace, AllNamespaces]
  namespace: openshift-nmstate
  deployment: nmstate-operator
  kinds:
    - {apiVersion: nmstate.io/v1, kind: NMState, clusterScoped: true, alsoVersions: [v1beta1]}
    - {apiVersion: nmstate.io/v1, kind: NodeNetworkConfigurationPolicy, clusterScoped: true, alsoVersions: [v1beta1], after: NMState}

- package: numaresources-operator
  channels: [stable, 4.*]
  defaultChannel: ${minor}
  version: ${minor}.0
  installModes: [OwnNamespace, SingleNamespace]
  namespace: openshift-numaresources
  deployment: numaresources-controller-manager
  kinds:
    - {apiVersion: nodetopology.openshift.io/v1, kind: NUMAResourcesOperator, clusterScoped: true, alsoVersions: [v1alpha1]}
    - {apiVersion: nodetopology.openshift.io/v1, kind: NUMAResourcesScheduler, clusterScoped: true, alsoVersions: [v1alpha1]}

- package: cluster-kube-descheduler-operator
  kinds:
    - {apiVersion: operator.openshift.io/v1, kind: KubeDescheduler}
