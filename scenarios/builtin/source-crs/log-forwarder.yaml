apiVersion: logging.openshift.io/v1
kind: ClusterLogForwarder
metadata:
  name: instance
  namespace: openshift-logging
  annotations: {ran.openshift.io/ztp-deploy-wave: "10"}
spec:
  outputs: [{name: central, type: kafka, url: "tcp://logs.example.com:9092/du"}]
  pipelines: [{name: everything, inputRefs: [audit, infrastructure], outputRefs: [central]}]
