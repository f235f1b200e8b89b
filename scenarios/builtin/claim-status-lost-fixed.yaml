apiVersion: snosim/v1
kind: Scenario
name: claim-status-lost-fixed
description: The same lost write, which the fixed Hive gets over.
extends: claim-status-lost
defects: []
expect:
  - clusters.converged == clusters.total
  - '!findings.exists(f, f.severity == "error")'
