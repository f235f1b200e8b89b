apiVersion: snosim/v1
kind: Scenario
name: load-3500
description: A load test of the lab's full run, in real time. 3,500 SNOs get the DU profile in batches of 500 an hour, with all that a real hub stores and hears for them.
speed: 1
footprint: full
fleet:
  - name: sno
    count: 3500
    install: assisted
    labels: {common: "true", group-du-sno: "", sites: "${cluster}"}
arrival: {batch: 500, every: 1h}
policies: [du]
load: {priorityAndFairness: true}
