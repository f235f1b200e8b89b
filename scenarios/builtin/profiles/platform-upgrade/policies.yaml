apiVersion: policy.open-cluster-management.io/v1
kind: PolicyGenerator
metadata: {name: upgrade}
policyDefaults:
  namespace: ztp-common
  evaluationInterval: {compliant: 10m, noncompliant: 10s}
  placement: {labelSelector: {common: "true"}}
policies:
  - name: platform-upgrade
    manifests:
      - path: source-crs/cluster-version.yaml
