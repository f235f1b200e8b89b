apiVersion: policy.open-cluster-management.io/v1
kind: PolicyGenerator
metadata: {name: operators}
policyDefaults:
  namespace: ztp-common
  evaluationInterval: {compliant: 10m, noncompliant: 10s}
  placement: {labelSelector: {common: "true"}}
policies:
  - name: catalog
    policyAnnotations: {ran.openshift.io/ztp-deploy-wave: "1"}
    manifests:
      - path: source-crs/catalog.yaml
        patches: [{spec: {image: "registry.example.com/du/catalog:v2"}}]
  - name: subscriptions
    policyAnnotations: {ran.openshift.io/ztp-deploy-wave: "2"}
    manifests:
      - path: source-crs/ptp-operator.yaml
      - path: source-crs/storage-operator.yaml
