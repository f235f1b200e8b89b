generators: [common.yaml, group-du-sno.yaml]
resources: [hub.yaml]
