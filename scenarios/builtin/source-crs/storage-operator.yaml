apiVersion: v1
kind: Namespace
metadata: {name: openshift-local-storage, annotations: {ran.openshift.io/ztp-deploy-wave: "2"}}
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: {name: local-storage-operator, namespace: openshift-local-storage}
spec: {targetNamespaces: [openshift-local-storage]}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: storage, namespace: openshift-local-storage}
spec: {name: local-storage-operator, channel: stable, source: du-operators, sourceNamespace: openshift-marketplace, installPlanApproval: Manual}
status: {state: AtLatestKnown}
---
apiVersion: operators.coreos.com/v1
kind: Operator
metadata: {name: local-storage-operator.openshift-local-storage}
status:
  components:
    refs:
      - {kind: Subscription, namespace: openshift-local-storage, conditions: [{type: CatalogSourcesUnhealthy, status: "False"}]}
      - {kind: InstallPlan, namespace: openshift-local-storage, conditions: [{type: Installed, status: "True"}]}
      - {kind: ClusterServiceVersion, namespace: openshift-local-storage, conditions: [{type: Succeeded, status: "True"}]}
