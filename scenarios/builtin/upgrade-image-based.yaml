apiVersion: snosim/v1
kind: Scenario
name: upgrade-image-based
description: 50 SNOs with the DU profile go to OpenShift 4.22.1 by an ImageBasedGroupUpgrade.
hub: fake
fleet:
  - name: sno
    count: 50
    install: preinstalled
    labels: {common: "true", group-du-sno: "", sites: "${cluster}"}
policies: [du, lifecycle-agent]
timeline:
  - at: 1h
    apply:
      apiVersion: lcm.openshift.io/v1alpha1
      kind: ImageBasedGroupUpgrade
      metadata: {name: image-based, namespace: default}
      spec:
        clusterLabelSelectors: [{matchLabels: {common: "true"}}]
        ibuSpec:
          seedImageRef: {image: "registry.example.com/du/seed:4.22.1", version: 4.22.1}
          oadpContent: [{name: klusterlet-backup, namespace: openshift-adp}]
        # The batches of a step share its timeout. These allow for 3,500 clusters.
        plan:
          - {actions: [Prep], rolloutStrategy: {maxConcurrency: 500, timeout: 90}}
          - {actions: [AbortOnFailure], rolloutStrategy: {maxConcurrency: 500, timeout: 30}}
          - {actions: [Upgrade], rolloutStrategy: {maxConcurrency: 500, timeout: 210}}
          - {actions: [AbortOnFailure], rolloutStrategy: {maxConcurrency: 500, timeout: 30}}
          - {actions: [FinalizeUpgrade], rolloutStrategy: {maxConcurrency: 500, timeout: 30}}
deadline: 9h
expect:
  - clusters.converged == clusters.total
  - '!findings.exists(f, f.severity == "error")'
  - upgrades[0].state == "succeeded" && upgrades[0].clusters.completed == clusters.total
  - outcomes.all(o, o.version == "4.22.1")
