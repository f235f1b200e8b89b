apiVersion: snosim/v1
kind: Scenario
name: claim-status-lost
description: A ClusterClaim loses its one status write, and outlives its lifetime.
fleet:
  - name: claim
    count: 5
    install: pool
    pool: {running: 5, lifetime: 8h55m}
defects: [claim-status-lost]
timeline:
  # The pool is ready by now. A claim that had to wait would already have a condition, and be safe.
  - {at: 2h, clusters: all, claim: true}
faults:
  - {type: write-error, agent: hive-pool, kind: ClusterClaim, verb: update-status, code: 409, times: 1}
deadline: 3d
expect:
  - clusters.stalled == clusters.total
  - findings[0].class == "lifecycle" && findings[0].severity == "error" && findings[0].message.contains("lifetime")
