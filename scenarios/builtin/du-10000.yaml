apiVersion: snosim/v1
kind: Scenario
name: du-10000
description: 10,000 SNOs, in the seven hourly batches of the lab's full run.
extends: du-3500
fleet:
  - name: sno
    count: 10000
    install: assisted
    labels: {common: "true", group-du-sno: "", sites: "${cluster}"}
arrival: {batch: 1429}
