apiVersion: policy.open-cluster-management.io/v1
kind: Policy
metadata: {name: greeting, namespace: ztp}
spec:
  disabled: false
  remediationAction: enforce
  policy-templates:
    - objectDefinition:
        apiVersion: policy.open-cluster-management.io/v1
        kind: ConfigurationPolicy
        metadata: {name: greeting}
        spec:
          object-templates:
            - complianceType: musthave
              objectDefinition:
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: greeting, namespace: default}
                data: {text: hello}
---
apiVersion: apps.open-cluster-management.io/v1
kind: PlacementRule
metadata: {name: everywhere, namespace: ztp}
spec: {}
---
apiVersion: policy.open-cluster-management.io/v1
kind: PlacementBinding
metadata: {name: greeting, namespace: ztp}
placementRef: {apiGroup: apps.open-cluster-management.io, kind: PlacementRule, name: everywhere}
subjects: [{apiGroup: policy.open-cluster-management.io, kind: Policy, name: greeting}]
