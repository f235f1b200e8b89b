apiVersion: snosim/v1
kind: Scenario
name: ibi-host-inspected-fixed
description: The same hosts from the mended templates.
extends: ibi-host-inspected
defects: []
expect:
  - clusters.converged == clusters.total
  - '!findings.exists(f, f.severity == "error")'
