apiVersion: performance.openshift.io/v2
kind: PerformanceProfile
metadata: {name: du}
spec:
  cpu:
    isolated: '{{hub fromConfigMap "" "hardware" (printf "%s-isolated" (index .ManagedClusterLabels "hardware-type" | default "standard")) hub}}'
    reserved: '{{hub fromConfigMap "" "hardware" (printf "%s-reserved" (index .ManagedClusterLabels "hardware-type" | default "standard")) hub}}'
  hugepages:
    pages:
      - size: 1G
        count: '{{hub fromConfigMap "" "hardware" "standard-hugepages" | toInt hub}}'
  nodeSelector: {node-role.kubernetes.io/master: ""}
  realTimeKernel: {enabled: true}
---
apiVersion: tuned.openshift.io/v1
kind: Tuned
metadata: {name: du, namespace: openshift-cluster-node-tuning-operator}
spec:
  profile: [{name: du, data: "[main]\ninclude=openshift-node-performance-du\n"}]
  recommend: [{profile: du, priority: 19, machineConfigLabels: {machineconfiguration.openshift.io/role: master}}]
