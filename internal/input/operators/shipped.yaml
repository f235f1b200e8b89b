# The operators of the DU profiles. Every delay is an assumption.
- package: sriov-network-operator
  kinds:
    - {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovOperatorConfig}
    - {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovNetwork}
    - {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovIBNetwork}
    - {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovNetworkNodePolicy}
    - {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovNetworkNodeState}
    - {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovNetworkPoolConfig}
  rules:
    - when: {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovOperatorConfig}
      after: 45s
      create:
        - apiVersion: sriovnetwork.openshift.io/v1
          kind: SriovNetworkNodeState
          metadata: {name: "${node}", namespace: "${metadata.namespace}"}
          status: {syncStatus: Succeeded}

- package: ptp-operator
  kinds:
    - {apiVersion: ptp.openshift.io/v1, kind: PtpConfig}
    - {apiVersion: ptp.openshift.io/v1, kind: PtpOperatorConfig}
    - {apiVersion: ptp.openshift.io/v1, kind: NodePtpDevice}
  rules:
    - after: 10s
      create:
        - apiVersion: ptp.openshift.io/v1
          kind: PtpOperatorConfig
          metadata: {name: default, namespace: "${metadata.namespace}"}
        - apiVersion: apps/v1
          kind: DaemonSet
          metadata: {name: linuxptp-daemon, namespace: "${metadata.namespace}"}
          spec:
            selector: {matchLabels: {app: linuxptp-daemon}}
            template:
              metadata: {labels: {app: linuxptp-daemon}}
              spec: {containers: [{name: linuxptp-daemon-container, image: registry.example.com/ptp}]}
          status: {desiredNumberScheduled: 1, currentNumberScheduled: 1, numberReady: 1, numberAvailable: 1}

- package: cluster-logging
  kinds:
    - {apiVersion: logging.openshift.io/v1, kind: ClusterLogging, notOnChannels: [stable-6*]}
    - {apiVersion: logging.openshift.io/v1, kind: ClusterLogForwarder, notOnChannels: [stable-6*]}
    - {apiVersion: observability.openshift.io/v1, kind: ClusterLogForwarder, notOnChannels: [stable-5*]}
  rules:
    - when: {apiVersion: observability.openshift.io/v1, kind: ClusterLogForwarder}
      after: 8s
      status:
        conditions:
          - {type: observability.openshift.io/Authorized, status: "True", reason: ClusterRolesExist}
          - {type: observability.openshift.io/Valid, status: "True", reason: ValidationSuccess}
          - {type: Ready, status: "True", reason: ReconciliationComplete}

- package: local-storage-operator
  kinds:
    - {apiVersion: local.storage.openshift.io/v1, kind: LocalVolume}
    - {apiVersion: local.storage.openshift.io/v1alpha1, kind: LocalVolumeSet}
    - {apiVersion: local.storage.openshift.io/v1alpha1, kind: LocalVolumeDiscovery}
  rules:
    - when: {apiVersion: local.storage.openshift.io/v1, kind: LocalVolume}
      after: 20s
      status:
        conditions: [{type: Available, status: "True"}]

- package: cluster-kube-descheduler-operator
  kinds:
    - {apiVersion: operator.openshift.io/v1, kind: KubeDescheduler}

- package: lvms-operator
  kinds:
    - {apiVersion: lvm.topolvm.io/v1alpha1, kind: LVMCluster}
  rules:
    - when: {apiVersion: lvm.topolvm.io/v1alpha1, kind: LVMCluster}
      after: 40s
      status: {ready: true, state: Ready}

# Node tuning is part of OpenShift. Its MachineConfigs update the pool and reboot the node.
- kinds:
    - {apiVersion: performance.openshift.io/v2, kind: PerformanceProfile, clusterScoped: true, alsoVersions: [v1]}
    - {apiVersion: tuned.openshift.io/v1, kind: Tuned, plural: tuneds}
  rules:
    - when: {apiVersion: performance.openshift.io/v2, kind: PerformanceProfile}
      after: 5s
      status:
        conditions:
          - {type: Available, status: "True"}
          - {type: Degraded, status: "False"}
      create:
        - apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata:
            name: 50-performance-${metadata.name}
            labels: {machineconfiguration.openshift.io/role: master}
          spec: {kernelArguments: ["profile=${hash}"]}
    - when: {apiVersion: tuned.openshift.io/v1, kind: Tuned, has: machineConfigLabels}
      after: 5s
      create: &tuning
        - apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata:
            name: 50-nto-master
            labels: {machineconfiguration.openshift.io/role: master}
          spec: {kernelArguments: ["skew_tick=1"]}
    - when: {apiVersion: performance.openshift.io/v2, kind: PerformanceProfile}
      after: 5s
      create: *tuning
