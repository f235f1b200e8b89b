apiVersion: snosim/v1
kind: Scenario
name: load-270
description: A load test, with 270 preinstalled SNOs on their own connections at five times the wall clock.
speed: 5
fleet:
  - name: sno
    count: 270
    install: preinstalled
    labels: {common: "true", group-du-sno: "", sites: "${cluster}"}
arrival: {batch: 30, every: 1m}
policies: [du]
deadline: 1h
