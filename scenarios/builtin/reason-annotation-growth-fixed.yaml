apiVersion: snosim/v1
kind: Scenario
name: reason-annotation-growth-fixed
description: The same missing annotation with a short error, so that every node recovers.
extends: reason-annotation-growth
defects: []
expect:
  - clusters.converged == clusters.total
  - '!findings.exists(f, f.severity == "error")'
