apiVersion: snosim/v1
kind: Scenario
name: upgrade-platform
description: 50 SNOs with the DU profile pre-cache OpenShift 4.22.1, and upgrade to it after a canary.
hub: fake
fleet:
  - name: sno
    count: 50
    install: preinstalled
    labels: {common: "true", group-du-sno: "", sites: "${cluster}"}
policies: [du-current]
timeline:
  - at: 1h
    policies: [du-current, platform-upgrade]
  - at: 1h5m
    apply:
      apiVersion: ran.openshift.io/v1alpha1
      kind: ClusterGroupUpgrade
      metadata: {name: platform, namespace: default}
      spec:
        enable: false
        preCaching: true
        clusterLabelSelectors: [{matchLabels: {common: "true"}}]
        managedPolicies: [platform-upgrade]
        remediationStrategy: {canaries: [sno00001], maxConcurrency: 1000, timeout: 240}
  - at: 2h
    patch: {apiVersion: ran.openshift.io/v1alpha1, kind: ClusterGroupUpgrade, metadata: {name: platform, namespace: default}, spec: {enable: true}}
deadline: 8h
expect:
  - clusters.converged == clusters.total
  - '!findings.exists(f, f.severity == "error")'
  - upgrades[0].state == "succeeded" && upgrades[0].clusters.completed == clusters.total
  - outcomes.all(o, o.version == "4.22.1")
