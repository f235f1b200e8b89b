apiVersion: snosim/v1
kind: Scenario
name: operator-upgrade-skipped-fixed
description: The same upgrade from a CatalogSource of a new name, at which the Subscriptions are pointed.
extends: operator-upgrade-skipped
timeline:
  - at: 1h
    policies: [operators-new-catalog]
  - at: 1h5m
    apply:
      apiVersion: ran.openshift.io/v1alpha1
      kind: ClusterGroupUpgrade
      metadata: {name: operators, namespace: default}
      spec:
        clusterLabelSelectors: [{matchLabels: {common: "true"}}]
        managedPolicies: [catalog, subscriptions]
        remediationStrategy: {maxConcurrency: 1000, timeout: 60}
expect:
  - clusters.converged == clusters.total
  - '!findings.exists(f, f.severity == "error")'
  - upgrades[0].state == "succeeded" && upgrades[0].clusters.completed == clusters.total
