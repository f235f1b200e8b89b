apiVersion: v1
kind: Namespace
metadata: {name: openshift-sriov-network-operator, annotations: {ran.openshift.io/ztp-deploy-wave: "2"}}
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: {name: sriov-network-operator, namespace: openshift-sriov-network-operator}
spec: {targetNamespaces: [openshift-sriov-network-operator]}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: sriov, namespace: openshift-sriov-network-operator}
spec: {name: sriov-network-operator, channel: stable, source: du-operators, sourceNamespace: openshift-marketplace, installPlanApproval: Manual}
status: {state: AtLatestKnown}
---
apiVersion: operators.coreos.com/v1
kind: Operator
metadata: {name: sriov-network-operator.openshift-sriov-network-operator}
status:
  components:
    refs:
      - {kind: Subscription, namespace: openshift-sriov-network-operator, conditions: [{type: CatalogSourcesUnhealthy, status: "False"}]}
      - {kind: InstallPlan, namespace: openshift-sriov-network-operator, conditions: [{type: Installed, status: "True"}]}
      - {kind: ClusterServiceVersion, namespace: openshift-sriov-network-operator, conditions: [{type: Succeeded, status: "True"}]}
