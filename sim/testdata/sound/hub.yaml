{apiVersion: v1, kind: Namespace, metadata: {name: fleet-policies}}
---
{apiVersion: hive.openshift.io/v1, kind: ClusterImageSet, metadata: {name: release-image}, spec: {releaseImage: "registry.example.com/release:1"}}
---
{apiVersion: v1, kind: Secret, metadata: {name: pull-secret, namespace: harbour}, type: Opaque}
---
{apiVersion: v1, kind: Secret, metadata: {name: bmc-login, namespace: harbour}, type: Opaque}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: site-values, namespace: fleet-policies}, data: {timeserver: ntp.example.com}}
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSet
metadata: {name: radios}
spec:
  clusterSelector: {selectorType: ExclusiveClusterSetLabel}
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSetBinding
metadata: {name: radios, namespace: fleet-policies}
spec: {clusterSet: radios}
---
apiVersion: policy.open-cluster-management.io/v1
kind: Policy
metadata:
  name: base
  namespace: fleet-policies
  annotations: {ran.openshift.io/ztp-deploy-wave: "1"}
spec:
  disabled: false
  remediationAction: inform
  copyPolicyMetadata: true
  policy-templates:
    - objectDefinition:
        apiVersion: policy.open-cluster-management.io/v1
        kind: ConfigurationPolicy
        metadata: {name: base-config}
        spec:
          severity: low
          pruneObjectBehavior: None
          evaluationInterval: {compliant: 10m, noncompliant: 10s}
          object-templates:
            - complianceType: musthave
              objectDefinition: {apiVersion: v1, kind: Namespace, metadata: {name: radio-apps}}
            - complianceType: mustonlyhave
              metadataComplianceType: musthave
              objectDefinition:
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: clock, namespace: radio-apps}
                data: {own: '{{hub fromConfigMap "fleet-policies" "site-values" "timeserver" hub}}'}
---
apiVersion: apps.open-cluster-management.io/v1
kind: PlacementRule
metadata: {name: everyone, namespace: fleet-policies}
spec:
  clusterSelector:
    matchLabels: {common: "true"}
---
apiVersion: policy.open-cluster-management.io/v1
kind: PlacementBinding
metadata: {name: first-binding, namespace: fleet-policies}
placementRef: {apiGroup: apps.open-cluster-management.io, kind: PlacementRule, name: everyone}
subjects:
  - {apiGroup: policy.open-cluster-management.io, kind: Policy, name: base}
---
apiVersion: policy.open-cluster-management.io/v1
kind: Policy
metadata: {name: tuning, namespace: fleet-policies}
spec:
  disabled: false
  remediationAction: enforce
  dependencies:
    - {apiVersion: policy.open-cluster-management.io/v1, kind: Policy, name: base, namespace: fleet-policies, compliance: Compliant}
  policy-templates:
    - objectDefinition:
        apiVersion: policy.open-cluster-management.io/v1
        kind: ConfigurationPolicy
        metadata: {name: tuning-config}
        spec:
          namespaceSelector:
            include: [radio-apps]
            matchExpressions: [{key: kubernetes.io/metadata.name, operator: Exists}]
          object-templates:
            - complianceType: musthave
              objectDefinition: {apiVersion: v1, kind: ConfigMap, metadata: {name: gain}, data: {own: high}}
    - ignorePending: true
      extraDependencies:
        - {apiVersion: policy.open-cluster-management.io/v1, kind: ConfigurationPolicy, name: tuning-config, compliance: Compliant}
      objectDefinition:
        apiVersion: policy.open-cluster-management.io/v1
        kind: ConfigurationPolicy
        metadata: {name: tidying-config}
        spec:
          object-templates:
            - complianceType: mustnothave
              objectDefinition: {apiVersion: v1, kind: ConfigMap, metadata: {name: old-gain, namespace: radio-apps}}
---
apiVersion: policy.open-cluster-management.io/v1
kind: Policy
metadata: {name: audit, namespace: fleet-policies}
spec:
  disabled: false
  remediationAction: inform
  policy-templates:
    - objectDefinition:
        apiVersion: policy.open-cluster-management.io/v1
        kind: ConfigurationPolicy
        metadata: {name: audit-config}
        spec:
          object-templates:
            - complianceType: musthave
              objectDefinition: {apiVersion: v1, kind: ServiceAccount, metadata: {name: auditor, namespace: default}}
---
apiVersion: policy.open-cluster-management.io/v1beta1
kind: PolicySet
metadata: {name: extras, namespace: fleet-policies}
spec:
  description: What radios get beside the base.
  policies: [tuning, audit]
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata: {name: production, namespace: fleet-policies}
spec:
  clusterSets: [radios]
  tolerations:
    - {key: cluster.open-cluster-management.io/unreachable, operator: Exists}
  predicates:
    - requiredClusterSelector:
        labelSelector:
          matchExpressions:
            - {key: region, operator: In, values: [coast, inland, island]}
            - {key: laboratory, operator: DoesNotExist}
---
apiVersion: policy.open-cluster-management.io/v1
kind: PlacementBinding
metadata: {name: second-binding, namespace: fleet-policies}
placementRef: {apiGroup: cluster.open-cluster-management.io, kind: Placement, name: production}
subjects:
  - {apiGroup: policy.open-cluster-management.io, kind: PolicySet, name: extras}
---
apiVersion: apps.open-cluster-management.io/v1
kind: PlacementRule
metadata: {name: audited, namespace: fleet-policies}
spec:
  clusterConditions: [{type: ManagedClusterConditionAvailable, status: "True"}]
  clusters: [{name: east00001}, {name: east00002}, {name: harbour}]
---
apiVersion: policy.open-cluster-management.io/v1
kind: PlacementBinding
metadata: {name: third-binding, namespace: fleet-policies}
bindingOverrides: {remediationAction: enforce}
subFilter: restricted
placementRef: {apiGroup: apps.open-cluster-management.io, kind: PlacementRule, name: audited}
subjects:
  - {apiGroup: policy.open-cluster-management.io, kind: Policy, name: audit}
