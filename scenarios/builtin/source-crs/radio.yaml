apiVersion: operator.openshift.io/v1
kind: Console
metadata:
  name: cluster
  annotations: {ran.openshift.io/ztp-deploy-wave: "10"}
spec: {managementState: Removed}
---
apiVersion: ptp.openshift.io/v1
kind: PtpConfig
metadata: {name: fronthaul-clock, namespace: openshift-ptp}
spec:
  profile: [{name: follower, interface: ens1f0, ptp4lOpts: "-2 -s"}]
  recommend: [{profile: follower, priority: 10, match: [{nodeLabel: node-role.kubernetes.io/master}]}]
---
apiVersion: sriovnetwork.openshift.io/v1
kind: SriovOperatorConfig
metadata: {name: default, namespace: openshift-sriov-network-operator}
spec: {disableDrain: true, configDaemonNodeSelector: {node-role.kubernetes.io/master: ""}}
---
apiVersion: operator.openshift.io/v1
kind: Network
metadata: {name: cluster}
spec: {disableNetworkDiagnostics: true}
