# The parts of OpenShift that an install may leave out, each with what is absent without it.
#   since:   the version from which it is optional. Before that every cluster has it, unless it is new.
#   sets:    the oldest baseline set that holds it, where that is not the one of since.
#   kinds:   Kind.group, or *.group. Their objects go with them, as do those in its namespaces.
#   objects: Kind.group or ClusterClaim/name, for objects that go although their kind stays.
capabilities:
  - {name: baremetal, since: "4.11", operators: [baremetal], kinds: ["*.metal3.io"]}
  - {name: marketplace, since: "4.11", needs: OperatorLifecycleManager, operators: [marketplace], namespaces: [openshift-marketplace], kinds: [OperatorHub.config.openshift.io]}
  - name: openshift-samples
    since: "4.11"
    operators: [openshift-samples]
    namespaces: [openshift-cluster-samples-operator]
    objects: [Config.samples.operator.openshift.io]
  - name: Console
    since: "4.12"
    operators: [console]
    namespaces: [openshift-console, openshift-console-operator]
    kinds: ["*.console.openshift.io"]
    objects: [Console.operator.openshift.io, ClusterClaim/consoleurl.cluster.open-cluster-management.io]
  - {name: Insights, since: "4.12", operators: [insights], namespaces: [openshift-insights], kinds: ["*.insights.openshift.io", InsightsDataGather.config.openshift.io]}
  - {name: Storage, since: "4.12", operators: [storage], objects: [Storage.operator.openshift.io]}
  - {name: CSISnapshot, since: "4.12", operators: [csi-snapshot-controller], kinds: ["*.snapshot.storage.k8s.io"]}
  - name: NodeTuning
    since: "4.13"
    operators: [node-tuning]
    namespaces: [openshift-cluster-node-tuning-operator]
    kinds: ["*.performance.openshift.io", "*.tuned.openshift.io"]
  - name: MachineAPI
    since: "4.14"
    sets: "4.11"
    operators: [machine-api, cluster-autoscaler, control-plane-machine-set]
    kinds: ["*.machine.openshift.io", "*.autoscaling.openshift.io"]
  - {name: Build, since: "4.14", kinds: ["*.build.openshift.io", Build.config.openshift.io]}
  - {name: DeploymentConfig, since: "4.14", kinds: ["*.apps.openshift.io"]}
  - name: ImageRegistry
    since: "4.14"
    operators: [image-registry]
    namespaces: [openshift-image-registry]
    objects: [Config.imageregistry.operator.openshift.io, ImagePruner.imageregistry.operator.openshift.io]
  - name: OperatorLifecycleManager
    since: "4.15"
    operators: [operator-lifecycle-manager, operator-lifecycle-manager-catalog, operator-lifecycle-manager-packageserver]
    namespaces: [openshift-operator-lifecycle-manager, openshift-operators]
    kinds: ["*.operators.coreos.com", "*.packages.operators.coreos.com"]
  - {name: CloudCredential, since: "4.15", operators: [cloud-credential], namespaces: [openshift-cloud-credential-operator], kinds: [CloudCredential.operator.openshift.io]}
  - {name: Ingress, since: "4.16", required: true, operators: [ingress]}
  - {name: CloudControllerManager, since: "4.16", operators: [cloud-controller-manager], namespaces: [openshift-cloud-controller-manager]}
  - {name: OperatorLifecycleManagerV1, since: "4.18", new: true, operators: [olm], kinds: ["*.olm.operatorframework.io", OLM.operator.openshift.io]}
  - {name: ClusterAPI, since: "4.23", new: true}
  - {name: CompatibilityRequirements, since: "4.23", new: true}
baselineSets: ["4.11", "4.12", "4.13", "4.14", "4.15", "4.16", "4.17", "4.18"]
