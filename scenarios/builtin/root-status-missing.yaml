apiVersion: snosim/v1
kind: Scenario
name: root-status-missing
description: A hub template looks up a ManagedCluster, and its root policy never gets a status.
release: acm-2.7
fleet:
  - name: sno
    count: 10
    install: preinstalled
    labels: {common: "true", group-du-sno: "", sites: "${cluster}"}
policies: [du]
defects: [root-status-missing]
timeline:
  - at: 2h
    clusters: all
    target: hub
    apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: sriovdata, namespace: ztp-test}, data: {"${cluster}_du_fh_vlan": "110"}}
  # The clusters are done by now, so TALM never enforces this policy.
  - at: 2h1m
    apply:
      - apiVersion: policy.open-cluster-management.io/v1
        kind: Policy
        metadata:
          name: hub-templating-policy-sriov-config
          namespace: ztp-test
          annotations: {ran.openshift.io/ztp-deploy-wave: "100"}
        spec:
          disabled: false
          remediationAction: inform
          policy-templates:
            - objectDefinition:
                apiVersion: policy.open-cluster-management.io/v1
                kind: ConfigurationPolicy
                metadata: {name: hub-templating-policy-sriov-config}
                spec:
                  evaluationInterval: {compliant: 10s, noncompliant: 10s}
                  object-templates:
                    - complianceType: musthave
                      objectDefinition:
                        apiVersion: sriovnetwork.openshift.io/v1
                        kind: SriovNetwork
                        metadata: {name: ztp-test, namespace: openshift-sriov-network-operator}
                        spec:
                          resourceName: '{{hub (lookup "cluster.open-cluster-management.io/v1" "ManagedCluster" "" .ManagedClusterName).metadata.labels.sites hub}}-du_fh'
                          vlan: '{{hub index (lookup "v1" "ConfigMap" "ztp-test" "sriovdata").data (printf "%s_du_fh_vlan" .ManagedClusterName) | toInt hub}}'
      - apiVersion: apps.open-cluster-management.io/v1
        kind: PlacementRule
        metadata: {name: sites, namespace: ztp-test}
        spec: {clusterSelector: {matchExpressions: [{key: sites, operator: Exists}]}}
      - apiVersion: policy.open-cluster-management.io/v1
        kind: PlacementBinding
        metadata: {name: sites, namespace: ztp-test}
        placementRef: {apiGroup: apps.open-cluster-management.io, kind: PlacementRule, name: sites}
        subjects: [{apiGroup: policy.open-cluster-management.io, kind: Policy, name: hub-templating-policy-sriov-config}]
  - at: 2h30m
    clusters: all
    apply:
      apiVersion: sriovnetwork.openshift.io/v1
      kind: SriovNetwork
      metadata: {name: ztp-test, namespace: openshift-sriov-network-operator}
      spec: {resourceName: "${cluster}-du_fh", vlan: 110}
deadline: 3h
expect:
  - clusters.converged == 0
  - findings[0].class == "rejected" && findings[0].message.contains("the server could not find the requested resource")
  - policies["ztp-test.hub-templating-policy-sriov-config"].replicas.compliant == clusters.total
  - policies["ztp-test.hub-templating-policy-sriov-config"].root.blank == clusters.total
