# Objects that are little more than a name. Settings.values and Site.facts give the placeholders of all these files their values.
namespaces:
  [default, kube-system, kube-public, kube-node-lease, openshift, openshift-apiserver, openshift-authentication,
   openshift-cloud-controller-manager, openshift-cloud-credential-operator, openshift-cluster-node-tuning-operator,
   openshift-cluster-samples-operator, openshift-cluster-storage-operator, openshift-cluster-version, openshift-config,
   openshift-config-managed, openshift-console, openshift-console-operator, openshift-controller-manager, openshift-dns,
   openshift-dns-operator, openshift-etcd, openshift-image-registry, openshift-infra, openshift-ingress,
   openshift-ingress-operator, openshift-insights, openshift-kube-apiserver, openshift-kube-controller-manager,
   openshift-kube-scheduler, openshift-machine-api, openshift-machine-config-operator, openshift-marketplace,
   openshift-monitoring, openshift-multus, openshift-network-operator, openshift-node, openshift-oauth-apiserver,
   openshift-operator-lifecycle-manager, openshift-operators, openshift-ovn-kubernetes, openshift-service-ca,
   openshift-user-workload-monitoring, open-cluster-management-agent, open-cluster-management-agent-addon]

# Capabilities bring more.
clusterOperators:
  [authentication, config-operator, dns, etcd, kube-apiserver, kube-controller-manager, kube-scheduler,
   kube-storage-version-migrator, machine-approver, machine-config, monitoring, network, openshift-apiserver,
   openshift-controller-manager, service-ca]
clusterOperator:
  apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  spec: {}
  status:
    versions: [{name: operator, version: "${version}"}]
    conditions:
      - {type: Available, status: "True"}
      - {type: Progressing, status: "False"}
      - {type: Degraded, status: "False"}
      - {type: Upgradeable, status: "True"}

# The ClusterClaims that describe every OpenShift cluster.
claims:
  id.k8s.io: ${id}
  id.openshift.io: ${id}
  version.openshift.io: ${version}
  apiserverurl.openshift.io: https://api.${domain}:6443
  controlplanetopology.openshift.io: ${topology}
  infrastructure.openshift.io: '{"infraName":"${infra}"}'
  oauthredirecturis.openshift.io: https://oauth-openshift.apps.${domain}/oauth/token/implicit
  consoleurl.cluster.open-cluster-management.io: https://console-openshift-console.apps.${domain}
  kubeversion.open-cluster-management.io: ${kubernetes}
  platform.open-cluster-management.io: ${platformClaim}
  product.open-cluster-management.io: OpenShift
  schedulable.open-cluster-management.io: "true"
