apiVersion: snosim/v1
kind: Scenario
name: du-current
description: A full DU profile, with hub templates, a reboot and a validator, on 50 image-based SNOs.
fleet:
  - name: sno
    count: 50
    install: image-based
    labels: {common: "true", group-du-sno: "", sites: "${cluster}"}
policies: [du-current]
