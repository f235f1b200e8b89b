apiVersion: snosim/v1
kind: Scenario
name: propagator-under-test
description: load-270 with governance-policy-propagator from your PATH in place of the built-in one. Needs --allow-exec.
extends: load-270
controllers:
  propagator:
    command:
      - governance-policy-propagator
      - --leader-elect=false
      - --enable-webhooks=false
      - --metrics-bind-address=0
      - --health-probe-bind-address=127.0.0.1:${port}
    env: {WATCH_NAMESPACE: ""}
    ready: /readyz
