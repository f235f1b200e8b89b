apiVersion: snosim/v1
kind: Scenario
name: root-status-missing-fixed
description: The same policy with the lookup watched at cluster scope, so that the root follows its replicas.
extends: root-status-missing
defects: []
expect:
  - clusters.converged == clusters.total
  - '!findings.exists(f, f.severity == "error")'
  # Once to NonCompliant, and once to Compliant.
  - policies["ztp-test.hub-templating-policy-sriov-config"].lag.root.count == 2 * clusters.total
