apiVersion: snosim/v1
kind: Scenario
name: lab-324
description: The scale lab's published run B, of 324 image-based SNOs in one batch. docs/model.md says which timings are fitted.
fleet:
  - name: vm
    count: 324
    install: image-based
    labels: {common: "true", group-du-sno: "", sites: "${cluster}"}
policies: [du]
timings:
  imageInstall: {min: 390s, p50: 684s, p95: 749s, p99: 802s, max: 1083s}
  # Fitted. The join also stands for the lab's delays between Git, Hive and the import.
  join: {min: 350s, p50: 480s, p95: 600s, max: 640s}
  operatorDeploy: {min: 10s, p50: 32s, p95: 140s, p99: 270s, max: 290s}
expect:
  - clusters.converged == clusters.total
  # Within 10% of the published 238 s, 390.8 s and 1741 s.
  - phases.policy.p50 >= 214.2 && phases.policy.p50 <= 261.8
  - phases.policy.p95 >= 351.7 && phases.policy.p95 <= 429.9
  - phases.total.max >= 1566.9 && phases.total.max <= 1915.1
