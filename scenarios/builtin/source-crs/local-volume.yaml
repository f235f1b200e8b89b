apiVersion: local.storage.openshift.io/v1
kind: LocalVolume
metadata:
  name: local-disks
  namespace: openshift-local-storage
  annotations: {ran.openshift.io/ztp-deploy-wave: "10"}
spec:
  storageClassDevices: [{storageClassName: local, volumeMode: Filesystem, devicePaths: [/dev/sdb]}]
