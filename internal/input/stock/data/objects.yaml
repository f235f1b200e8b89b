# The other objects of a new SNO. The pools and the Node get their configuration from what is rendered at install.
objects:
  - apiVersion: cluster.open-cluster-management.io/v1alpha1
    kind: ClusterClaim
    metadata: {name: name, labels: {open-cluster-management.io/hub-managed: "", open-cluster-management.io/spoke-only: ""}}
    spec: {value: "${cluster}"}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: collect-profiles-config, namespace: openshift-operator-lifecycle-manager}, data: {pprof-config.yaml: "disabled: False\n"}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: admin-acks, namespace: openshift-config}}
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: cluster-config-v1, namespace: kube-system}
    data:
      install-config: |
        apiVersion: v1
        baseDomain: ${baseDomain}
        metadata:
          name: ${cluster}
        controlPlane:
          name: master
          replicas: 1
        compute:
        - name: worker
          replicas: 0
        networking:
          networkType: ${networkType}
        platform:
          none: {}
  - apiVersion: route.openshift.io/v1
    kind: Route
    metadata: {name: console, namespace: openshift-console}
    spec: {host: "console-openshift-console.apps.${domain}", to: {kind: Service, name: console}, tls: {termination: reencrypt}}
  - apiVersion: route.openshift.io/v1
    kind: Route
    metadata: {name: oauth-openshift, namespace: openshift-authentication}
    spec: {host: "oauth-openshift.apps.${domain}", to: {kind: Service, name: oauth-openshift}, tls: {termination: passthrough}}
  - {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: global-operators, namespace: openshift-operators}, spec: {}}
  - {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: 00-master, labels: {machineconfiguration.openshift.io/role: master}}}
  - {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: 00-worker, labels: {machineconfiguration.openshift.io/role: worker}}}
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfigPool
    metadata:
      name: master
      labels:
        pools.operator.machineconfiguration.openshift.io/master: ""
        machineconfiguration.openshift.io/mco-built-in: ""
        operator.machineconfiguration.openshift.io/required-for-upgrade: ""
    spec:
      paused: false
      machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: master}}
      nodeSelector: {matchLabels: {node-role.kubernetes.io/master: ""}}
    status:
      machineCount: 1
      updatedMachineCount: 1
      readyMachineCount: 1
      unavailableMachineCount: 0
      degradedMachineCount: 0
      conditions: &updated
        - {type: Updated, status: "True", reason: "", message: ""}
        - {type: Updating, status: "False", reason: "", message: ""}
        - {type: RenderDegraded, status: "False", reason: "", message: ""}
        - {type: NodeDegraded, status: "False", reason: "", message: ""}
        - {type: Degraded, status: "False", reason: "", message: ""}
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfigPool
    metadata:
      name: worker
      labels:
        pools.operator.machineconfiguration.openshift.io/worker: ""
        machineconfiguration.openshift.io/mco-built-in: ""
    spec:
      paused: false
      machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: worker}}
      nodeSelector: {matchLabels: {node-role.kubernetes.io/worker: ""}}
    status:
      machineCount: 0
      updatedMachineCount: 0
      readyMachineCount: 0
      unavailableMachineCount: 0
      degradedMachineCount: 0
      conditions: *updated
  - apiVersion: v1
    kind: Node
    metadata:
      name: ${node}
      labels:
        kubernetes.io/hostname: ${node}
        kubernetes.io/arch: ${architecture}
        kubernetes.io/os: linux
        node.openshift.io/os_id: rhcos
        node-role.kubernetes.io/control-plane: ""
        node-role.kubernetes.io/master: ""
        node-role.kubernetes.io/worker: ""
    spec: {}
    status:
      capacity: {cpu: "8", memory: 18Gi, pods: "250"}
      allocatable: {cpu: 7500m, memory: 17Gi, pods: "250"}
      # The scenario reason-annotation-growth stalls on some sizes of Node, so a change of size can turn its verdict.
      conditions: [{type: Ready, status: "True", reason: KubeletReady}]
      nodeInfo: {architecture: "${architecture}", operatingSystem: linux, kubeletVersion: "${kubernetes}"}

# What cpuPartitioningMode: AllNodes adds.
partitioning:
  - {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: 01-master-cpu-partitioning, labels: {machineconfiguration.openshift.io/role: master}}}
  - {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: 01-worker-cpu-partitioning, labels: {machineconfiguration.openshift.io/role: worker}}}
