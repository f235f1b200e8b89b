apiVersion: v1
kind: Namespace
metadata: {name: ztp}
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSetBinding
metadata: {name: global, namespace: ztp}
spec: {clusterSet: global}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: zones, namespace: ztp}
data: {north-clock: ens1f0, south-clock: ens2f0}
