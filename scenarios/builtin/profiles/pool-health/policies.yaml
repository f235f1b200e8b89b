apiVersion: ran.openshift.io/v1
kind: PolicyGenTemplate
metadata: {name: pool, namespace: ztp-checks}
spec:
  evaluationInterval: {compliant: 1m}
  sourceFiles:
    - {policyName: health, fileName: pool.yaml}
