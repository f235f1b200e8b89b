apiVersion: snosim/v1
kind: Scenario
name: format-1
description: Uses much of the first format.
seed: 3
release: acm-2.16
hub: fake
fleet:
  - {name: ai, count: 3, install: assisted, labels: &du {common: true, group-du-sno: ""}}
  - {name: ibi, count: 2, install: image-based, inspection: false, labels: *du}
  - {name: old, count: 1, install: preinstalled, nodeImages: {min: 1, max: 5}, labels: *du}
  - {name: claim, count: 2, install: pool, pool: {size: 1, running: 1, lifetime: 1h}}
arrival: {batch: 4, every: 10m}
policies: [du]
operators:
  - kinds: [{apiVersion: example.com/v1, kind: Widget}]
    rules: [{when: {apiVersion: example.com/v1, kind: Widget}, after: 5s, status: {ready: true}}]
timings:
  install: {min: 20m, p50: 30m, max: 40m}
  join: 1m
controllers:
  talm: {workers: 2, cost: 200ms}
faults:
  - {type: install-failed, clusters: ai00002}
  - {type: partition, clusters: {labels: {common: "true"}, rate: 50%}, phase: policy, at: 10s, for: 2m}
  - {type: write-error, agent: talm, kind: ClusterGroupUpgrade, verb: update-status, code: 409, times: 1}
timeline:
  - {at: 1h, clusters: {names: ["ibi*"]}, apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}}
  - {at: 90m, clusters: old00001, remove: true}
deadline: 6h
expect:
  - clusters.converged == 7 && clusters.failed == 1
  - phases.policy.p95 < 900 && lag.root.max < 60
