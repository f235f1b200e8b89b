apiVersion: snosim/v1
kind: Scenario
name: du-270-faults
description: A bad day for the 270-SNO rollout. Some clusters are lost, and the expectations are rates.
extends: du-270
faults:
  # These lose clusters.
  - {type: install-failed, clusters: {rate: 2%}}
  - {type: install-hung, clusters: {count: 2}}
  - {type: catalog-dead, clusters: {count: 3}}
  - {type: power-loss, clusters: {count: 2}, phase: policy, at: 2m}
  # These heal.
  - {type: bmc-error, clusters: {rate: 5%}, phase: arrival, for: 10m}
  - {type: partition, clusters: {rate: 10%}, phase: available, at: 3m, for: 8m}
  - {type: write-error, agent: policy-framework, code: 429, at: 80m, for: 5m}
  - {type: restart, agent: talm, at: 95m, midReconcile: true}
  - {type: hub-outage, at: 2h, for: 4m}
expect:
  - failureRates.install < 0.06
  - failureRates.join == 0
  - failureRates.policy < 0.04
  - clusters.converged < clusters.total
  - '!findings.exists(f, f.class == "unexplained")'
