# What the operators of the DU profiles do. packages.yaml has their kinds. Every delay is an assumption.
- package: sriov-network-operator
  rules:
    - before: "4.16"
      after: 10s
      create:
        - {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovOperatorConfig, metadata: {name: default, namespace: "${metadata.namespace}"}}
    - when: {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovOperatorConfig, name: default}
      after: 45s
      create:
        - apiVersion: sriovnetwork.openshift.io/v1
          kind: SriovNetworkNodeState
          metadata: {name: "${node}", namespace: "${metadata.namespace}"}
          status: {syncStatus: Succeeded}

- package: ptp-operator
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
  rules:
    - when: {apiVersion: observability.openshift.io/v1, kind: ClusterLogForwarder}
      after: 8s
      status:
        conditions:
          - {type: observability.openshift.io/Authorized, status: "True", reason: ClusterRolesExist}
          - {type: observability.openshift.io/Valid, status: "True", reason: ValidationSuccess}
          - {type: Ready, status: "True", reason: ReconciliationComplete}

- package: local-storage-operator
  rules:
    - when: {apiVersion: local.storage.openshift.io/v1, kind: LocalVolume}
      after: 20s
      status:
        conditions: [{type: Available, status: "True"}]

- package: lvms-operator
  rules:
    - when: {apiVersion: lvm.topolvm.io/v1alpha1, kind: LVMCluster}
      after: 40s
      status: {ready: true, state: Ready}

# Node tuning is part of OpenShift. The agent node-tuning acts on its kinds.
- kinds:
    - {apiVersion: performance.openshift.io/v2, kind: PerformanceProfile, clusterScoped: true, alsoVersions: [v1]}
    - {apiVersion: tuned.openshift.io/v1, kind: Tuned, plural: tuneds}
    - {apiVersion: tuned.openshift.io/v1, kind: Profile}
