apiVersion: policy.open-cluster-management.io/v1
kind: Policy
metadata: {name: lifecycle, namespace: ztp}
spec:
  disabled: false
  remediationAction: enforce
  policy-templates:
    - objectDefinition:
        apiVersion: policy.open-cluster-management.io/v1
        kind: ConfigurationPolicy
        metadata: {name: lifecycle}
        spec:
          object-templates:
            - complianceType: musthave
              objectDefinition: {apiVersion: v1, kind: Namespace, metadata: {name: openshift-lifecycle-agent}}
            - complianceType: musthave
              objectDefinition:
                apiVersion: operators.coreos.com/v1
                kind: OperatorGroup
                metadata: {name: lifecycle-agent, namespace: openshift-lifecycle-agent}
                spec: {targetNamespaces: [openshift-lifecycle-agent]}
            - complianceType: musthave
              objectDefinition:
                apiVersion: operators.coreos.com/v1alpha1
                kind: Subscription
                metadata: {name: lifecycle-agent, namespace: openshift-lifecycle-agent}
                spec: {name: lifecycle-agent, channel: stable, source: redhat-operators, sourceNamespace: openshift-marketplace}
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
subjects: [{apiGroup: policy.open-cluster-management.io, kind: Policy, name: lifecycle}]
