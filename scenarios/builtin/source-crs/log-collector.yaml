apiVersion: logging.openshift.io/v1
kind: ClusterLogging
metadata:
  name: instance
  namespace: openshift-logging
  annotations: {ran.openshift.io/ztp-deploy-wave: "10"}
spec: {managementState: Managed, collection: {type: vector}}
