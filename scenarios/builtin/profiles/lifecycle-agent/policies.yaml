apiVersion: ran.openshift.io/v1
kind: PolicyGenTemplate
metadata: {name: lifecycle, namespace: ztp-common}
spec:
  bindingRules: {common: "true"}
  sourceFiles:
    - {fileName: lifecycle-agent.yaml, policyName: operators-policy}
