apiVersion: snosim/v1
arrival:
  batch: 4
  every: 10m
controllers:
  talm:
    cost: 200ms
    workers: 2
deadline: 6h
description: Uses much of the first format.
expect:
  - clusters.converged == 7 && clusters.failed == 1
  - phases.policy.p95 < 900 && lag.root.max < 60
faults:
  - clusters: ai00002
    type: install-failed
  - at: 10s
    clusters:
      labels:
        common: "true"
      rate: 50%
    for: 2m
    phase: policy
    type: partition
  - agent: talm
    code: 409
    kind: ClusterGroupUpgrade
    times: 1
    type: write-error
    verb: update-status
fleet:
  - count: 3
    install: assisted
    labels:
      common: "true"
      group-du-sno: ""
    name: ai
  - count: 2
    inspection: false
    install: image-based
    labels:
      common: "true"
      group-du-sno: ""
    name: ibi
  - count: 1
    install: preinstalled
    labels:
      common: "true"
      group-du-sno: ""
    name: old
    nodeImages:
      max: 5
      min: 1
  - count: 2
    install: pool
    name: claim
    pool:
      lifetime: 1h
      running: 1
      size: 1
hub: fake
kind: Scenario
name: format-1
operators:
  - kinds:
      - apiVersion: example.com/v1
        kind: Widget
    rules:
      - after: 5s
        status:
          ready: true
        when:
          apiVersion: example.com/v1
          kind: Widget
policies:
  - du
release: acm-2.16
seed: 3
timeline:
  - apply:
      apiVersion: example.com/v1
      kind: Widget
      metadata:
        name: w
    at: 1h
    clusters:
      names:
        - ibi*
  - at: 90m
    clusters: old00001
    remove: true
timings:
  install:
    max: 40m
    min: 20m
    p50: 30m
  join: 1m
