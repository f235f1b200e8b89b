apiVersion: v1
kind: Namespace
metadata: {name: openshift-ptp, annotations: {ran.openshift.io/ztp-deploy-wave: "2"}}
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: {name: ptp-operator, namespace: openshift-ptp}
spec: {targetNamespaces: [openshift-ptp]}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: ptp, namespace: openshift-ptp}
spec: {name: ptp-operator, channel: stable, source: du-operators, sourceNamespace: openshift-marketplace, installPlanApproval: Manual}
status: {state: AtLatestKnown}
---
apiVersion: operators.coreos.com/v1
kind: Operator
metadata: {name: ptp-operator.openshift-ptp}
status:
  components:
    refs:
      - {kind: Subscription, namespace: openshift-ptp, conditions: [{type: CatalogSourcesUnhealthy, status: "False"}]}
      - {kind: InstallPlan, namespace: openshift-ptp, conditions: [{type: Installed, status: "True"}]}
      - {kind: ClusterServiceVersion, namespace: openshift-ptp, conditions: [{type: Succeeded, status: "True"}]}
