apiVersion: ran.openshift.io/v1
kind: PolicyGenTemplate
metadata: {name: common, namespace: ztp-common}
spec:
  bindingRules: {common: "true"}
  sourceFiles:
    - {policyName: config-policy, fileName: platform.yaml}
    - {policyName: subscriptions-policy, fileName: sriov-operator.yaml}
    - {policyName: subscriptions-policy, fileName: ptp-operator.yaml}
    - {policyName: subscriptions-policy, fileName: logging-operator.yaml}
    - {policyName: subscriptions-policy, fileName: storage-operator.yaml}
---
apiVersion: ran.openshift.io/v1
kind: PolicyGenTemplate
metadata: {name: group-du-sno, namespace: ztp-group}
spec:
  bindingRules: {group-du-sno: ""}
  sourceFiles:
    - {policyName: config-policy, fileName: radio.yaml}
    - {policyName: config-policy, fileName: log-collector.yaml}
    - {policyName: config-log-policy, fileName: log-forwarder.yaml}
    - {policyName: config-storage-policy, fileName: local-volume.yaml}
