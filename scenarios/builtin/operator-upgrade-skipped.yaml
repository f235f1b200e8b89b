apiVersion: snosim/v1
kind: Scenario
name: operator-upgrade-skipped
description: The catalog gets a new image, the CGU succeeds, and no operator is upgraded, because its policy was still Compliant.
hub: fake
fleet:
  - {name: sno, count: 50, install: preinstalled, labels: {common: "true"}}
policies: [operators]
timeline:
  - at: 1h
    policies: [operators-new-image]
  - at: 1h5m
    apply:
      apiVersion: ran.openshift.io/v1alpha1
      kind: ClusterGroupUpgrade
      metadata: {name: operators, namespace: default}
      spec:
        clusterLabelSelectors: [{matchLabels: {common: "true"}}]
        managedPolicies: [catalog, subscriptions]
        remediationStrategy: {maxConcurrency: 1000, timeout: 60}
deadline: 3h
expect:
  - upgrades[0].state == "succeeded" && upgrades[0].clusters.completed == 0
  - findings[0].class == "false-success" && findings[0].clusters == clusters.total
  - findings[0].message.contains("was still Compliant")
