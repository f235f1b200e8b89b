apiVersion: policy.open-cluster-management.io/v1
kind: Policy
metadata: {name: update, namespace: fleet-policies}
spec:
  disabled: false
  remediationAction: inform
  policy-templates:
    - objectDefinition:
        apiVersion: policy.open-cluster-management.io/v1
        kind: ConfigurationPolicy
        metadata: {name: update-config}
        spec:
          object-templates:
            - complianceType: musthave
              objectDefinition: {apiVersion: v1, kind: ConfigMap, metadata: {name: edition, namespace: default}, data: {own: second}}
---
apiVersion: policy.open-cluster-management.io/v1
kind: PlacementBinding
metadata: {name: fourth-binding, namespace: fleet-policies}
placementRef: {apiGroup: apps.open-cluster-management.io, kind: PlacementRule, name: everyone}
subjects:
  - {apiGroup: policy.open-cluster-management.io, kind: Policy, name: update}
---
apiVersion: ran.openshift.io/v1alpha1
kind: ClusterGroupUpgrade
metadata: {name: mainland, namespace: fleet-policies}
spec:
  enable: false
  clusters: [east00001, east00002, west00001]
  managedPolicies: [update]
  batchTimeoutAction: Abort
  remediationStrategy: {canaries: [west00001], maxConcurrency: 2, timeout: 200}
  actions:
    afterCompletion: {deleteObjects: true}
---
apiVersion: ran.openshift.io/v1alpha1
kind: ClusterGroupUpgrade
metadata: {name: offshore, namespace: fleet-policies}
spec:
  blockingCRs: [{name: mainland, namespace: fleet-policies}]
  clusterLabelSelectors:
    - matchLabels: {region: island}
  managedPolicies: [update]
  remediationStrategy: {maxConcurrency: 1}
