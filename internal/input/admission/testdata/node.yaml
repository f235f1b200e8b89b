sound: {apiVersion: config.openshift.io/v1, kind: Node, metadata: {name: cluster}, spec: {cgroupMode: v1}}
cases:
  - {version: 4.19.0, nearVersion: 4.18.9, says: "it is v2 or, before OpenShift 4.19, v1"}
  - {version: 4.16.0, shows: {cgroupMode: V2}, near: {cgroupMode: v2}, says: "it is v2 or, before OpenShift 4.19, v1"}
