sound:
  apiVersion: sriovnetwork.openshift.io/v1
  kind: SriovOperatorConfig
  metadata: {name: default, namespace: default}
cases:
  - {name: config, says: the SR-IOV operator reads only the one named default}
  - shows: {configDaemonNodeSelector: {node-role.kubernetes.io/infra: ""}}
    near: {configDaemonNodeSelector: {node-role.kubernetes.io/master: "", example.com/nic: e810}}
    says: the node lacks the label node-role.kubernetes.io/infra
