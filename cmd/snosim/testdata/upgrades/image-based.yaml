# The real TALM's timeouts run on the wall clock, so the stages are short enough for one of 4 minutes.
apiVersion: snosim/v1
kind: Scenario
name: image-based
hub: fake
fleet: [{name: sno, count: 4, install: preinstalled, version: 4.20.8}]
policies: [lifecycle-policy.yaml]
timings: {pivot: 1m, postPivot: 10s, rollback: 1m}
faults: [{type: upgrade-failed, clusters: sno00002}]
timeline:
  - at: 10m
    apply:
      apiVersion: lcm.openshift.io/v1alpha1
      kind: ImageBasedGroupUpgrade
      metadata: {name: up, namespace: default}
      spec:
        clusterLabelSelectors: [{}]
        ibuSpec:
          seedImageRef: {image: "example.com/seed:4.21.1", version: 4.21.1}
          autoRollbackOnFailure: {initMonitorTimeoutSeconds: 120}
        plan:
          - {actions: [Prep], rolloutStrategy: {maxConcurrency: 3}}
          - {actions: [Upgrade], rolloutStrategy: {maxConcurrency: 4, timeout: 4}}
          - {actions: [AbortOnFailure], rolloutStrategy: {maxConcurrency: 4}}
          - {actions: [FinalizeUpgrade], rolloutStrategy: {maxConcurrency: 4}}
load: {runFor: 90m}
deadline: 90m
