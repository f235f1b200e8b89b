# The real TALM takes a step every 30 seconds of the wall clock, so the run lasts far longer than the model needs.
apiVersion: snosim/v1
kind: Scenario
name: platform
hub: fake
fleet: [{name: sno, count: 4, install: preinstalled, version: 4.20.8}]
policies: [platform-policy.yaml]
timings: {precache: 6m, platformUpgrade: 3m, reboot: 1m}
faults: [{type: precache-failed, clusters: sno00002}]
timeline:
  - at: 5m
    apply:
      - apiVersion: ran.openshift.io/v1alpha1
        kind: PreCachingConfig
        metadata: {name: more, namespace: default}
        spec: {spaceRequired: 50 GB, additionalImages: [example.com/app], excludePrecachePatterns: [aws]}
      - apiVersion: ran.openshift.io/v1alpha1
        kind: ClusterGroupUpgrade
        metadata: {name: platform, namespace: default}
        spec:
          clusterLabelSelectors: [{}]
          managedPolicies: [platform]
          # Enabled at once, the real TALM drops the clusters whose first view it finds unanswered a tenth of a second later.
          enable: false
          preCaching: true
          preCachingConfigRef: {name: more}
          backup: true
          remediationStrategy: {maxConcurrency: 2, canaries: [sno00003]}
  - at: 60m
    patch: {apiVersion: ran.openshift.io/v1alpha1, kind: ClusterGroupUpgrade, metadata: {name: platform, namespace: default}, spec: {enable: true}}
load: {runFor: 110m}
deadline: 110m
