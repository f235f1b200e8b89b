apiVersion: sriovnetwork.openshift.io/v1
kind: SriovNetworkNodePolicy
metadata: {name: fronthaul, namespace: openshift-sriov-network-operator}
spec:
  resourceName: fronthaul
  numVfs: 8
  nodeSelector: {node-role.kubernetes.io/master: ""}
  nicSelector:
    pfNames: '{{hub fromConfigMap "" "hardware" "standard-ports" | toLiteral hub}}'
---
apiVersion: sriovnetwork.openshift.io/v1
kind: SriovNetwork
metadata: {name: fronthaul, namespace: openshift-sriov-network-operator}
spec:
  resourceName: fronthaul
  vlan: '{{hub fromConfigMap "" "hardware" "fronthaul-vlan" | toInt hub}}'
  vlanQoS: '{{hub index (lookup "v1" "ConfigMap" "ztp-group" "hardware").data (printf "%s-qos" .ManagedClusterName) | default "0" | toInt hub}}'
---
apiVersion: observability.openshift.io/v1
kind: ClusterLogForwarder
metadata: {name: instance, namespace: openshift-logging}
spec:
  outputs:
    - name: central
      type: kafka
      kafka:
        url: '{{hub fromConfigMap "" "hardware" "log-url" hub}}/{{hub .ManagedClusterName hub}}'
        topic: '{{ fromClusterClaim "name" }}'
status:
  conditions: [{type: observability.openshift.io/Valid, status: "True"}]
