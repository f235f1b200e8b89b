apiVersion: policy.open-cluster-management.io/v1
kind: PolicyGenerator
metadata: {name: lifecycle}
policyDefaults:
  namespace: ztp-common
  evaluationInterval: {compliant: 10m, noncompliant: 10s}
  placement: {labelSelector: {common: "true"}}
policies:
  - name: common-lifecycle-policy
    policyAnnotations: {ran.openshift.io/ztp-deploy-wave: "3"}
    manifests:
      - path: source-crs/lifecycle-agent.yaml
