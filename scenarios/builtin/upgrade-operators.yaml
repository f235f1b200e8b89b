apiVersion: snosim/v1
kind: Scenario
name: upgrade-operators
description: 50 SNOs get a new catalog by one CGU, and their operators from it by a second, as in the lab.
hub: fake
fleet:
  - {name: sno, count: 50, install: preinstalled, labels: {common: "true"}}
policies: [operators]
timeline:
  - at: 1h
    policies: [operators-new-catalog]
  - at: 1h5m
    apply:
      - apiVersion: ran.openshift.io/v1alpha1
        kind: ClusterGroupUpgrade
        metadata: {name: catalog, namespace: default}
        spec:
          clusterLabelSelectors: [{matchLabels: {common: "true"}}]
          managedPolicies: [catalog]
          remediationStrategy: {maxConcurrency: 1000, timeout: 30}
      - apiVersion: ran.openshift.io/v1alpha1
        kind: ClusterGroupUpgrade
        metadata: {name: operators, namespace: default}
        spec:
          blockingCRs: [{name: catalog, namespace: default}]
          clusterLabelSelectors: [{matchLabels: {common: "true"}}]
          managedPolicies: [subscriptions]
          remediationStrategy: {canaries: [sno00001], maxConcurrency: 1000, timeout: 60}
expect:
  - clusters.converged == clusters.total
  - '!findings.exists(f, f.severity == "error")'
  - size(upgrades) == 2 && upgrades.all(u, u.state == "succeeded" && u.clusters.completed == clusters.total)
