namespaced:
  monitoring.coreos.com/v1: [ServiceMonitor, PodMonitor, PrometheusRule, Prometheus, Alertmanager]
  route.openshift.io/v1: [Route]
  image.openshift.io/v1: [ImageStream]
  apps.openshift.io/v1: [DeploymentConfig]
  build.openshift.io/v1: [BuildConfig]
  template.openshift.io/v1: [Template]
  k8s.cni.cncf.io/v1: [NetworkAttachmentDefinition]
  machine.openshift.io/v1beta1: [Machine, MachineSet, MachineHealthCheck]
  operator.openshift.io/v1: [IngressController]
clusterScoped:
  config.openshift.io/v1:
    [APIServer, Authentication, ClusterOperator, ClusterVersion, DNS, FeatureGate, Image, ImageDigestMirrorSet,
     ImageTagMirrorSet, Infrastructure, Ingress, Network, Node, OAuth, Project, Proxy, Scheduler]
  operator.openshift.io/v1: [Console, Network, Etcd, KubeAPIServer, Storage]
  operator.openshift.io/v1alpha1: [ImageContentSourcePolicy]
  operators.coreos.com/v1: [OLMConfig]
  machineconfiguration.openshift.io/v1: [KubeletConfig, ContainerRuntimeConfig]
  imageregistry.operator.openshift.io/v1: [Config]
  security.openshift.io/v1: [SecurityContextConstraints]
  console.openshift.io/v1: [ConsoleLink, ConsoleNotification]
  user.openshift.io/v1: [User, Group]
plurals:
  DNS: dnses
  SecurityContextConstraints: securitycontextconstraints
  NetworkAttachmentDefinition: network-attachment-definitions

namespaces:
  [default, kube-system, kube-public, kube-node-lease, openshift, openshift-apiserver, openshift-authentication,
   openshift-cluster-node-tuning-operator, openshift-cluster-version, openshift-config, openshift-config-managed,
   openshift-console, openshift-dns, openshift-etcd, openshift-image-registry, openshift-ingress,
   openshift-ingress-operator, openshift-kube-apiserver, openshift-machine-api, openshift-machine-config-operator,
   openshift-marketplace, openshift-monitoring, openshift-multus, openshift-network-operator,
   openshift-operator-lifecycle-manager, openshift-operators, openshift-user-workload-monitoring,
   open-cluster-management-agent, open-cluster-management-agent-addon]

clusterOperators:
  [authentication, dns, etcd, ingress, kube-apiserver, kube-controller-manager, kube-scheduler, machine-config,
   marketplace, monitoring, network, node-tuning, openshift-apiserver, operator-lifecycle-manager]
clusterOperator:
  apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  spec: {}
  status:
    conditions:
      - {type: Available, status: "True"}
      - {type: Progressing, status: "False"}
      - {type: Degraded, status: "False"}

objects:
  - {apiVersion: config.openshift.io/v1, kind: OperatorHub, metadata: {name: cluster}, spec: {}}
  - {apiVersion: config.openshift.io/v1, kind: APIServer, metadata: {name: cluster}, spec: {audit: {profile: Default}}}
  - {apiVersion: config.openshift.io/v1, kind: OAuth, metadata: {name: cluster}, spec: {}}
  - {apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: cluster}, spec: {trustedCA: {name: ""}}}
  - {apiVersion: config.openshift.io/v1, kind: Scheduler, metadata: {name: cluster}, spec: {mastersSchedulable: true}}
  - {apiVersion: config.openshift.io/v1, kind: Network, metadata: {name: cluster}, spec: {networkType: OVNKubernetes}}
  - {apiVersion: operator.openshift.io/v1, kind: Console, metadata: {name: cluster}, spec: {managementState: Managed}}
  - apiVersion: operator.openshift.io/v1
    kind: Network
    metadata: {name: cluster}
    spec: {managementState: Managed, disableNetworkDiagnostics: false, defaultNetwork: {type: OVNKubernetes}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: collect-profiles-config, namespace: openshift-operator-lifecycle-manager}, data: {pprof-config.yaml: "disabled: False\n"}}
  - apiVersion: v1
    kind: Secret
    metadata: {name: pull-secret, namespace: openshift-config}
    type: kubernetes.io/dockerconfigjson
    data: # made-up logins for cloud.openshift.com, quay.io and registry.redhat.io
      .dockerconfigjson: eyJhdXRocyI6eyJjbG91ZC5vcGVuc2hpZnQuY29tIjp7ImF1dGgiOiJjMjV2YzJsdE9tNXZibVU9IiwiZW1haWwiOiJub2JvZHlAZXhhbXBsZS5jb20ifSwicXVheS5pbyI6eyJhdXRoIjoiYzI1dmMybHRPbTV2Ym1VPSIsImVtYWlsIjoibm9ib2R5QGV4YW1wbGUuY29tIn0sInJlZ2lzdHJ5LnJlZGhhdC5pbyI6eyJhdXRoIjoiYzI1dmMybHRPbTV2Ym1VPSIsImVtYWlsIjoibm9ib2R5QGV4YW1wbGUuY29tIn19fQ==
  - &catalog
    apiVersion: operators.coreos.com/v1alpha1
    kind: CatalogSource
    metadata: {name: redhat-operators, namespace: openshift-marketplace, annotations: &default {operatorframework.io/managed-by: marketplace-operator}}
    spec: {sourceType: grpc}
    status: {connectionState: {lastObservedState: READY}}
  - {<<: *catalog, metadata: {name: certified-operators, namespace: openshift-marketplace, annotations: *default}}
  - {<<: *catalog, metadata: {name: community-operators, namespace: openshift-marketplace, annotations: *default}}
  - {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: global-operators, namespace: openshift-operators}, spec: {}}
  - {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: 00-master, labels: {machineconfiguration.openshift.io/role: master}}}
  - {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: 00-worker, labels: {machineconfiguration.openshift.io/role: worker}}}
  # A rendered name ends in a digest of its sources; a test holds these two to it.
  - {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: rendered-master-9f56604a84e7ee83ecd39f68f8c0692d}}
  - {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: rendered-worker-92217267a1e97e3d5eacfd291091d34d}}
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfigPool
    metadata: {name: master, labels: {pools.operator.machineconfiguration.openshift.io/master: ""}}
    spec:
      paused: false
      machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: master}}
      nodeSelector: {matchLabels: {node-role.kubernetes.io/master: ""}}
      configuration: &master
        name: rendered-master-9f56604a84e7ee83ecd39f68f8c0692d
        source: [{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, name: 00-master}]
    status:
      configuration: *master
      machineCount: 1
      updatedMachineCount: 1
      readyMachineCount: 1
      unavailableMachineCount: 0
      degradedMachineCount: 0
      conditions: &updated
        - {type: Updated, status: "True", reason: "", message: ""}
        - {type: Updating, status: "False", reason: "", message: ""}
        - {type: NodeDegraded, status: "False", reason: "", message: ""}
        - {type: Degraded, status: "False", reason: "", message: ""}
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfigPool
    metadata: {name: worker, labels: {pools.operator.machineconfiguration.openshift.io/worker: ""}}
    spec:
      paused: false
      machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: worker}}
      nodeSelector: {matchLabels: {node-role.kubernetes.io/worker: ""}}
      configuration: &worker
        name: rendered-worker-92217267a1e97e3d5eacfd291091d34d
        source: [{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, name: 00-worker}]
    status:
      configuration: *worker
      machineCount: 0
      updatedMachineCount: 0
      readyMachineCount: 0
      unavailableMachineCount: 0
      degradedMachineCount: 0
      conditions: *updated

# From here on, ${cluster} is the SNO's name, ${id} its UUID and ${infra} its infrastructure name.

# The ClusterClaims that describe every OpenShift cluster.
claims:
  id.k8s.io: ${id}
  id.openshift.io: ${id}
  version.openshift.io: 4.21.14
  apiserverurl.openshift.io: https://api.${cluster}.example.com:6443
  controlplanetopology.openshift.io: SingleReplica
  infrastructure.openshift.io: '{"infraName":"${infra}"}'
  oauthredirecturis.openshift.io: https://oauth-openshift.apps.${cluster}.example.com/oauth/token/implicit
  consoleurl.cluster.open-cluster-management.io: https://console-openshift-console.apps.${cluster}.example.com
  kubeversion.open-cluster-management.io: v1.34.6
  platform.open-cluster-management.io: BareMetal
  product.open-cluster-management.io: OpenShift
  schedulable.open-cluster-management.io: "true"

perCluster:
  - apiVersion: cluster.open-cluster-management.io/v1alpha1
    kind: ClusterClaim
    metadata: {name: name, labels: {open-cluster-management.io/hub-managed: "", open-cluster-management.io/spoke-only: ""}}
    spec: {value: "${cluster}"}
  - apiVersion: config.openshift.io/v1
    kind: ClusterVersion
    metadata: {name: version}
    spec: {channel: stable-4.21, clusterID: "${id}"}
    status:
      desired: {version: 4.21.14}
      history: [{state: Completed, version: 4.21.14}]
      conditions:
        - {type: Available, status: "True"}
        - {type: Failing, status: "False"}
        - {type: Progressing, status: "False"}
  - apiVersion: config.openshift.io/v1
    kind: Infrastructure
    metadata: {name: cluster}
    spec: {platformSpec: {type: None}}
    status:
      infrastructureName: ${infra}
      apiServerURL: https://api.${cluster}.example.com:6443
      apiServerInternalURI: https://api-int.${cluster}.example.com:6443
      platform: None
      platformStatus: {type: None}
      controlPlaneTopology: SingleReplica
      infrastructureTopology: SingleReplica
  - {apiVersion: config.openshift.io/v1, kind: DNS, metadata: {name: cluster}, spec: {baseDomain: "${cluster}.example.com"}}
  - {apiVersion: config.openshift.io/v1, kind: Ingress, metadata: {name: cluster}, spec: {domain: "apps.${cluster}.example.com"}}
  - apiVersion: v1
    kind: Node
    metadata:
      name: ${cluster}
      labels:
        kubernetes.io/hostname: ${cluster}
        node-role.kubernetes.io/control-plane: ""
        node-role.kubernetes.io/master: ""
        node-role.kubernetes.io/worker: ""
      annotations:
        machineconfiguration.openshift.io/currentConfig: rendered-master-9f56604a84e7ee83ecd39f68f8c0692d
        machineconfiguration.openshift.io/desiredConfig: rendered-master-9f56604a84e7ee83ecd39f68f8c0692d
        machineconfiguration.openshift.io/state: Done
        machineconfiguration.openshift.io/reason: ""
    spec: {}
    status:
      capacity: {cpu: "8", memory: 18Gi, pods: "250"}
      allocatable: {cpu: 7500m, memory: 17Gi, pods: "250"}
      conditions: [{type: Ready, status: "True", reason: KubeletReady}]
      nodeInfo: {architecture: amd64, operatingSystem: linux}
