resources: [edge-1.yaml]
generators: [older-sites.yaml]
configMapGenerator:
  - {name: extra-manifests, namespace: edge-1, files: [extra-manifests/sctp.yaml]}
generatorOptions: {disableNameSuffixHash: true}
