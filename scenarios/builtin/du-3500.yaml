apiVersion: snosim/v1
kind: Scenario
name: du-3500
description: The lab's full run of 3,500 SNOs, in batches of 500 an hour.
hub: fake
fleet:
  - name: sno
    count: 3500
    install: assisted
    labels: {common: "true", group-du-sno: "", sites: "${cluster}"}
arrival: {batch: 500, every: 1h}
policies: [du]
