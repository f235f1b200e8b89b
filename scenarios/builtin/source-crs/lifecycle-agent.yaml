apiVersion: v1
kind: Namespace
metadata: {name: openshift-lifecycle-agent, annotations: {ran.openshift.io/ztp-deploy-wave: "3"}}
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: {name: lifecycle-agent, namespace: openshift-lifecycle-agent}
spec: {targetNamespaces: [openshift-lifecycle-agent]}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: lifecycle-agent, namespace: openshift-lifecycle-agent}
spec: {name: lifecycle-agent, channel: stable, source: du-operators, sourceNamespace: openshift-marketplace, installPlanApproval: Manual}
status: {state: AtLatestKnown}
---
apiVersion: v1
kind: Namespace
metadata: {name: openshift-adp}
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: {name: oadp, namespace: openshift-adp}
spec: {targetNamespaces: [openshift-adp]}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: oadp, namespace: openshift-adp}
spec: {name: redhat-oadp-operator, channel: stable, source: du-operators, sourceNamespace: openshift-marketplace, installPlanApproval: Manual}
status: {state: AtLatestKnown}
---
apiVersion: oadp.openshift.io/v1alpha1
kind: DataProtectionApplication
metadata: {name: backups, namespace: openshift-adp}
spec:
  configuration: {velero: {defaultPlugins: [aws, openshift]}}
