# The kinds that an SNO serves, beside Kubernetes' own and those that agents declare.
namespaced:
  monitoring.coreos.com/v1: [ServiceMonitor, PodMonitor, PrometheusRule, Prometheus, Alertmanager, Probe, ThanosRuler]
  monitoring.openshift.io/v1: [AlertingRule, AlertRelabelConfig]
  route.openshift.io/v1: [Route]
  image.openshift.io/v1: [ImageStream]
  apps.openshift.io/v1: [DeploymentConfig]
  build.openshift.io/v1: [BuildConfig]
  template.openshift.io/v1: [Template]
  k8s.cni.cncf.io/v1: [NetworkAttachmentDefinition]
  k8s.ovn.org/v1: [EgressFirewall]
  machine.openshift.io/v1beta1: [Machine, MachineSet, MachineHealthCheck]
  metal3.io/v1alpha1: [BareMetalHost]
  operator.openshift.io/v1: [IngressController]
clusterScoped:
  config.openshift.io/v1:
    [APIServer, Authentication, Build, ClusterOperator, ClusterVersion, Console, DNS, FeatureGate, Image, ImageDigestMirrorSet,
     ImageTagMirrorSet, Infrastructure, Ingress, Network, Node, OAuth, Project, Proxy, Scheduler]
  operator.openshift.io/v1:
    [Authentication, Console, DNS, Network, Etcd, KubeAPIServer, KubeControllerManager, KubeScheduler, MachineConfiguration,
     OpenShiftAPIServer, Storage]
  operator.openshift.io/v1alpha1: [ImageContentSourcePolicy]
  operators.coreos.com/v1: [OLMConfig]
  machineconfiguration.openshift.io/v1: [KubeletConfig, ContainerRuntimeConfig]
  imageregistry.operator.openshift.io/v1: [Config, ImagePruner]
  samples.operator.openshift.io/v1: [Config]
  security.openshift.io/v1: [SecurityContextConstraints]
  console.openshift.io/v1: [ConsoleCLIDownload, ConsoleExternalLogLink, ConsoleLink, ConsoleNotification, ConsolePlugin, ConsoleYAMLSample]
  k8s.ovn.org/v1: [EgressIP]
  quota.openshift.io/v1: [ClusterResourceQuota]
  user.openshift.io/v1: [User, Group]
plurals:
  DNS: dnses
  SecurityContextConstraints: securitycontextconstraints
  NetworkAttachmentDefinition: network-attachment-definitions
