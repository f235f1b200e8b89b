apiVersion: v1
kind: Namespace
metadata: {name: openshift-logging, annotations: {ran.openshift.io/ztp-deploy-wave: "2"}}
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: {name: cluster-logging, namespace: openshift-logging}
spec: {targetNamespaces: [openshift-logging]}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: logging, namespace: openshift-logging}
spec: {name: cluster-logging, channel: stable, source: du-operators, sourceNamespace: openshift-marketplace, installPlanApproval: Manual}
status: {state: AtLatestKnown}
---
apiVersion: operators.coreos.com/v1
kind: Operator
metadata: {name: cluster-logging.openshift-logging}
status:
  components:
    refs:
      - {kind: Subscription, namespace: openshift-logging, conditions: [{type: CatalogSourcesUnhealthy, status: "False"}]}
      - {kind: InstallPlan, namespace: openshift-logging, conditions: [{type: Installed, status: "True"}]}
      - {kind: ClusterServiceVersion, namespace: openshift-logging, conditions: [{type: Succeeded, status: "True"}]}
