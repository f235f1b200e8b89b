apiVersion: v1
kind: ConfigMap
metadata:
  name: cluster-monitoring-config
  namespace: openshift-monitoring
  annotations: {ran.openshift.io/ztp-deploy-wave: "1"}
data:
  config.yaml: |
    alertmanagerMain: {enabled: false}
    prometheusK8s: {retention: 12h}
---
apiVersion: config.openshift.io/v1
kind: OperatorHub
metadata: {name: cluster}
spec: {disableAllDefaultSources: true}
---
apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata: {name: du-operators, namespace: openshift-marketplace}
spec: {sourceType: grpc, image: registry.example.com/du/catalog:stable}
---
apiVersion: operator.openshift.io/v1alpha1
kind: ImageContentSourcePolicy
metadata: {name: du-mirror}
spec:
  repositoryDigestMirrors:
    - {source: upstream.example.com/operators, mirrors: [registry.example.com/operators]}
