sound:
  apiVersion: sriovnetwork.openshift.io/v1
  kind: SriovNetworkNodePolicy
  metadata: {name: du, namespace: default}
  spec: {resourceName: du, numVfs: 2, nicSelector: {pfNames: [ens1]}}
with:
  - {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovOperatorConfig, metadata: {name: default, namespace: default}}
cases:
  - {alone: true, says: there is no SriovOperatorConfig default}
  - {namespace: other, says: "the SR-IOV operator reads only its own namespace, default"}
