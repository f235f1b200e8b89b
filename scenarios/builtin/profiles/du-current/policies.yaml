apiVersion: policy.open-cluster-management.io/v1
kind: PolicyGenerator
metadata: {name: common}
policyDefaults:
  namespace: ztp-common
  evaluationInterval: {compliant: 10m, noncompliant: 10s}
  placement: {labelSelector: {common: "true"}}
policies:
  - name: common-config-policy
    policyAnnotations: {ran.openshift.io/ztp-deploy-wave: "1"}
    manifests:
      - path: source-crs/platform.yaml
  - name: common-subscriptions-policy
    policyAnnotations: {ran.openshift.io/ztp-deploy-wave: "2"}
    manifests:
      - path: source-crs/sriov-operator.yaml
      - path: source-crs/ptp-operator.yaml
      - path: source-crs/logging-operator.yaml
        patches: [{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: logging, namespace: openshift-logging}, spec: {channel: stable-6.4}}]
      - path: source-crs/storage-operator.yaml
---
apiVersion: policy.open-cluster-management.io/v1
kind: PolicyGenerator
metadata: {name: group}
policyDefaults:
  namespace: ztp-group
  evaluationInterval: {compliant: 10m, noncompliant: 10s}
  placement: {labelSelector: {group-du-sno: ""}}
  policyAnnotations: {ran.openshift.io/ztp-deploy-wave: "10"}
policies:
  - name: group-du-sno-config-policy
    manifests:
      - path: source-crs/radio.yaml
      - path: source-crs/local-volume.yaml
      - path: source-crs/tuning.yaml
        patches:
          - apiVersion: performance.openshift.io/v2
            kind: PerformanceProfile
            metadata: {name: du}
            spec: {hugepages: {defaultHugepagesSize: 1G}}
  - name: group-du-sno-network-policy
    manifests:
      - path: source-crs/networks.yaml
  - name: group-du-sno-validator-policy
    policyAnnotations: {ran.openshift.io/ztp-deploy-wave: "10000", ran.openshift.io/soak-seconds: "30"}
    evaluationInterval: {compliant: 5s}
    placement:
      labelSelector:
        matchExpressions: [{key: group-du-sno, operator: Exists}, {key: ztp-done, operator: DoesNotExist}]
    manifests:
      - path: source-crs/validator.yaml
