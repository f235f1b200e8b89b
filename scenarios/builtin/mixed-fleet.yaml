apiVersion: snosim/v1
kind: Scenario
name: mixed-fleet
description: Assisted, image-based, preinstalled and pool clusters side by side, with some removed at the end.
fleet:
  - {name: ai, count: 40, install: assisted, labels: &du {common: "true", group-du-sno: ""}}
  - {name: ibi, count: 40, install: image-based, labels: *du}
  - {name: old, count: 10, install: preinstalled, labels: *du}
  - {name: claim, count: 10, install: pool, pool: {size: 4, running: 1, lifetime: 1h}}
arrival: {batch: 25, every: 10m}
policies: [du]
timeline:
  - {at: 3h, clusters: {count: 12}, remove: true}
