apiVersion: v1
kind: ConfigMap
metadata: {name: hardware, namespace: ztp-group}
data:
  standard-isolated: 2-7
  standard-reserved: 0-1
  standard-hugepages: "8"
  standard-ports: '["ens1f0"]'
  fronthaul-vlan: "140"
  sno00001-qos: "5"
  log-url: tcp://logs.example.com:9092
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSetBinding
metadata: {name: global, namespace: ztp-common}
spec: {clusterSet: global}
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSetBinding
metadata: {name: global, namespace: ztp-group}
spec: {clusterSet: global}
