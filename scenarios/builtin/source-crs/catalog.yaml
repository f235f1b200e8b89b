apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata: {name: du-operators, namespace: openshift-marketplace}
spec: {sourceType: grpc, image: registry.example.com/du/catalog:v1}
status:
  connectionState: {lastObservedState: READY}
