apiVersion: policy.open-cluster-management.io/v1
kind: Policy
metadata: {name: platform, namespace: ztp}
spec:
  disabled: false
  remediationAction: inform
  policy-templates:
    - objectDefinition:
        apiVersion: policy.open-cluster-management.io/v1
        kind: ConfigurationPolicy
        metadata: {name: platform}
        spec:
          object-templates:
            - complianceType: musthave
              objectDefinition:
                apiVersion: config.openshift.io/v1
                kind: ClusterVersion
                metadata: {name: version}
                # With an image, the real TALM asks no update graph.
                spec: {desiredUpdate: {version: 4.20.9, image: "example.com/release@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}}
                status: {history: [{version: 4.20.9, state: Completed}]}
---
apiVersion: apps.open-cluster-management.io/v1
kind: PlacementRule
metadata: {name: all, namespace: ztp}
spec: {clusterSelector: {}}
---
apiVersion: policy.open-cluster-management.io/v1
kind: PlacementBinding
metadata: {name: all, namespace: ztp}
placementRef: {apiGroup: apps.open-cluster-management.io, kind: PlacementRule, name: all}
subjects: [{apiGroup: policy.open-cluster-management.io, kind: Policy, name: platform}]
