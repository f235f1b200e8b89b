apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata: {name: master}
status:
  degradedMachineCount: 0
  conditions: [{type: Updated, status: "True"}, {type: Updating, status: "False"}]
  configuration:
    source: [{name: 50-performance-du}, {name: 50-nto-master}]
---
apiVersion: sriovnetwork.openshift.io/v1
kind: SriovNetworkNodeState
metadata: {namespace: openshift-sriov-network-operator}
status: {syncStatus: Succeeded}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: linuxptp-daemon, namespace: openshift-ptp}
