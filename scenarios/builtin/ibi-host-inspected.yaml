apiVersion: snosim/v1
kind: Scenario
name: ibi-host-inspected
description: Image-based hosts are not marked externally provisioned, so they are prepared, and inspected unless that is disabled.
fleet:
  - {name: disabled, count: 10, install: image-based, inspection: false}
  - {name: unset, count: 10, install: image-based}
defects: [ibi-host-inspected]
expect:
  - findings[0].class == "lifecycle" && findings[0].severity == "error" && findings[0].message.contains("externallyProvisioned")
  - findings[0].clusters == clusters.total
  - findings.exists(f, f.message.contains("machineNetwork"))
