sound: {apiVersion: config.openshift.io/v1, kind: ImageTagMirrorSet, metadata: {name: mirror}}
cases:
  - {version: 4.12.30, nearVersion: 4.13.0, says: OpenShift has this kind only from 4.13}
