# The singletons that configure OpenShift and its operators.
config:
  - apiVersion: config.openshift.io/v1
    kind: ClusterVersion
    metadata: {name: version}
    spec: {channel: "stable-${minor}", clusterID: "${id}", capabilities: "${askedCapabilities}"}
    status:
      capabilities: "${capabilities}"
      desired: {version: "${version}", image: "${image}"}
      history: [{state: Completed, version: "${version}", image: "${image}", verified: false, startedTime: &installed "2026-01-01T00:00:00Z", completionTime: *installed}]
      availableUpdates: []
      observedGeneration: 1
      versionHash: AAAAAAAAAAA=
      conditions:
        - {type: Available, status: "True", lastTransitionTime: *installed}
        - {type: Failing, status: "False", lastTransitionTime: *installed}
        - {type: Progressing, status: "False", lastTransitionTime: *installed}
  - apiVersion: config.openshift.io/v1
    kind: Infrastructure
    metadata: {name: cluster}
    spec: {cloudConfig: {name: ""}, platformSpec: {type: "${platform}"}}
    status:
      infrastructureName: ${infra}
      apiServerURL: https://api.${domain}:6443
      apiServerInternalURI: https://api-int.${domain}:6443
      platform: ${platform}
      platformStatus: {type: "${platform}"}
      controlPlaneTopology: ${topology}
      infrastructureTopology: ${topology}
      cpuPartitioning: ${cpuPartitioning}
  - {apiVersion: config.openshift.io/v1, kind: DNS, metadata: {name: cluster}, spec: {baseDomain: "${domain}"}}
  - {apiVersion: config.openshift.io/v1, kind: Ingress, metadata: {name: cluster}, spec: {domain: "apps.${domain}"}}
  - {apiVersion: config.openshift.io/v1, kind: OperatorHub, metadata: {name: cluster}, spec: {}}
  - {apiVersion: config.openshift.io/v1, kind: APIServer, metadata: {name: cluster}, spec: {audit: {profile: Default}}}
  - {apiVersion: config.openshift.io/v1, kind: OAuth, metadata: {name: cluster}, spec: {}}
  - {apiVersion: config.openshift.io/v1, kind: Build, metadata: {name: cluster}, spec: {}}
  - {apiVersion: config.openshift.io/v1, kind: FeatureGate, metadata: {name: cluster}, spec: {}}
  - {apiVersion: config.openshift.io/v1, kind: Image, metadata: {name: cluster}, spec: {}}
  - {apiVersion: config.openshift.io/v1, kind: Node, metadata: {name: cluster}, spec: {}}
  - {apiVersion: config.openshift.io/v1, kind: Project, metadata: {name: cluster}, spec: {}}
  - {apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: cluster}, spec: "${proxySpec}", status: "${proxyStatus}"}
  - {apiVersion: config.openshift.io/v1, kind: Scheduler, metadata: {name: cluster}, spec: {mastersSchedulable: true, policy: {name: ""}}}
  - apiVersion: config.openshift.io/v1
    kind: Authentication
    metadata: {name: cluster}
    spec: {type: "", serviceAccountIssuer: "", oauthMetadata: {name: ""}}
  - apiVersion: config.openshift.io/v1
    kind: Console
    metadata: {name: cluster}
    spec: {}
    status: {consoleURL: "https://console-openshift-console.apps.${domain}"}
  - apiVersion: config.openshift.io/v1
    kind: Network
    metadata: {name: cluster}
    spec: &network {networkType: "${networkType}", clusterNetwork: "${clusterNetwork}", serviceNetwork: "${serviceNetwork}"}
    status: {<<: *network, clusterNetworkMTU: 1400}

  - apiVersion: operator.openshift.io/v1
    kind: Network
    metadata: {name: cluster}
    spec:
      managementState: Managed
      disableNetworkDiagnostics: false
      defaultNetwork: {type: "${networkType}"}
      clusterNetwork: ${clusterNetwork}
      serviceNetwork: ${serviceNetwork}
  - apiVersion: operator.openshift.io/v1
    kind: IngressController
    metadata: {name: default, namespace: openshift-ingress-operator}
    spec: {replicas: 1}
    status:
      domain: apps.${domain}
      availableReplicas: 1
      endpointPublishingStrategy: {type: HostNetwork}
      conditions: [{type: Available, status: "True"}, {type: Degraded, status: "False"}]
  - &operator
    apiVersion: operator.openshift.io/v1
    kind: Console
    metadata: {name: cluster}
    spec: {managementState: Managed, logLevel: Normal, operatorLogLevel: Normal}
  - {<<: *operator, kind: Authentication}
  - {<<: *operator, kind: Etcd}
  - {<<: *operator, kind: KubeAPIServer}
  - {<<: *operator, kind: KubeControllerManager}
  - {<<: *operator, kind: KubeScheduler}
  - {<<: *operator, kind: MachineConfiguration}
  - {<<: *operator, kind: OpenShiftAPIServer}
  - {<<: *operator, kind: Storage}
  - {apiVersion: operator.openshift.io/v1, kind: DNS, metadata: {name: default}, spec: {logLevel: Normal}, status: {clusterDomain: cluster.local}}
  - {apiVersion: operators.coreos.com/v1, kind: OLMConfig, metadata: {name: cluster}, spec: {}}
  - {apiVersion: samples.operator.openshift.io/v1, kind: Config, metadata: {name: cluster}, spec: {managementState: Managed}}
  # Without shared storage the registry starts as Removed.
  - {apiVersion: imageregistry.operator.openshift.io/v1, kind: Config, metadata: {name: cluster}, spec: {managementState: Removed, replicas: 1, storage: {}}}
  - {apiVersion: imageregistry.operator.openshift.io/v1, kind: ImagePruner, metadata: {name: cluster}, spec: {suspend: false, keepTagRevisions: 3}}
