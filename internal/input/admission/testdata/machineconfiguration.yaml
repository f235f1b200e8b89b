sound:
  apiVersion: operator.openshift.io/v1
  kind: MachineConfiguration
  metadata: {name: cluster}
  spec: {managementState: Managed}
cases:
  - shows: {nodeDisruptionPolicy: {files: [{path: /etc/motd, action: [{type: None}]}]}}
    near: {nodeDisruptionPolicy: {files: [{path: /etc/motd, actions: [{type: None}]}], sshkey: {actions: []}}}
    says: each entry needs actions
  - shows: {nodeDisruptionPolicy: {units: [{name: a.service, actions: [{type: reboot}]}]}}
    near: {nodeDisruptionPolicy: {units: [{name: a.service, actions: [{type: Reboot}]}]}}
    says: 'is invalid: spec.nodeDisruptionPolicy: Invalid value: "reboot": the type of an action is one of'
