apiVersion: snosim/v1
kind: Scenario
name: event-message-limit-fixed
description: The same rollout with the Event's message cut to fit.
extends: event-message-limit
defects: []
expect:
  - clusters.converged == clusters.total
  - '!findings.exists(f, f.severity == "error")'
