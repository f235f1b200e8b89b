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
        patches: [{metadata: {name: du-operators-v2}, spec: {image: "registry.example.com/du/catalog:v2"}}]
  - name: subscriptions
    policyAnnotations: {ran.openshift.io/ztp-deploy-wave: "2", ran.openshift.io/soak-seconds: "120"}
    manifests:
      - path: source-crs/ptp-operator.yaml
        patches: [{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: ptp, namespace: openshift-ptp}, spec: {source: du-operators-v2}}]
      - path: source-crs/storage-operator.yaml
        patches: [{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: storage, namespace: openshift-local-storage}, spec: {source: du-operators-v2}}]
