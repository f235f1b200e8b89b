apiVersion: siteconfig.open-cluster-management.io/v1alpha1
kind: ClusterInstance
metadata: {name: edge-1, namespace: edge-1}
spec:
  clusterName: edge-1
  baseDomain: example.com
  clusterImageSetNameRef: openshift-4.20.8
  pullSecretRef: {name: pull-secret}
  machineNetwork: [{cidr: 192.0.2.0/24}]
  extraManifestsRefs: [{name: extra-manifests}]
  extraLabels:
    ManagedCluster: {common: "true", group-du-sno: "", zone: north}
  templateRefs: [{name: ai-cluster-templates-v1, namespace: open-cluster-management}]
  nodes:
    - hostName: edge-1.example.com
      bmcAddress: redfish-virtualmedia+https://192.0.2.11/redfish/v1/Systems/1
      bmcCredentialsName: {name: bmc-secret}
      bootMACAddress: "00:00:5e:00:53:11"
      templateRefs: [{name: ai-node-templates-v1, namespace: open-cluster-management}]
