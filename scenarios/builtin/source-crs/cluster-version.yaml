apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version}
spec:
  channel: stable-4.22
  desiredUpdate:
    version: 4.22.1
    image: registry.example.com/release@sha256:4221422142214221422142214221422142214221422142214221422142214221
status:
  history: [{version: 4.22.1, state: Completed}]
