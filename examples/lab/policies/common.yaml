apiVersion: ran.openshift.io/v1
kind: PolicyGenTemplate
metadata: {name: common, namespace: ztp}
spec:
  bindingRules: {common: "true"}
  sourceFiles:
    - {fileName: ptp-operator.yaml, policyName: operators}
