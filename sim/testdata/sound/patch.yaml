apiVersion: ran.openshift.io/v1alpha1
kind: ClusterGroupUpgrade
metadata: {name: mainland, namespace: fleet-policies}
spec: {enable: true}
