apiVersion: snosim/v1
kind: Scenario
name: du-270
description: The DU profile on 270 SNOs, in batches of 100 every 30 minutes, on ACM 2.7.
release: acm-2.7
fleet:
  - name: sno
    count: 270
    install: assisted
    labels: {common: "true", group-du-sno: "", sites: "${cluster}"}
arrival: {batch: 100, every: 30m}
policies: [du]
