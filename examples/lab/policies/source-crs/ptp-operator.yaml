apiVersion: v1
kind: Namespace
metadata: {name: openshift-ptp, annotations: {ran.openshift.io/ztp-deploy-wave: "2"}}
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: {name: ptp, namespace: openshift-ptp}
spec: {targetNamespaces: [openshift-ptp]}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: ptp, namespace: openshift-ptp}
spec: {name: ptp-operator, channel: stable, source: redhat-operators, sourceNamespace: openshift-marketplace, installPlanApproval: Manual}
status: {state: AtLatestKnown}
