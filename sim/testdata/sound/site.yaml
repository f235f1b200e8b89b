apiVersion: siteconfig.open-cluster-management.io/v1alpha1
kind: ClusterInstance
metadata: {name: harbour-site, namespace: harbour}
spec:
  clusterName: harbour
  baseDomain: example.com
  clusterImageSetNameRef: release-image
  pullSecretRef: {name: pull-secret}
  holdInstallation: false
  machineNetwork: [{cidr: 192.0.2.0/24}]
  extraLabels:
    ManagedCluster: {common: "true", region: island, cluster.open-cluster-management.io/clusterset: radios}
  templateRefs: [{name: ai-cluster-templates-v1, namespace: open-cluster-management}]
  nodes:
    - hostName: harbour.example.com
      role: master
      bmcAddress: redfish-virtualmedia+https://bmc.example.com/redfish/v1/Systems/1
      bmcCredentialsName: {name: bmc-login}
      bootMACAddress: "00:00:5e:00:53:01"
      rootDeviceHints: {deviceName: /dev/sda}
      templateRefs: [{name: ai-node-templates-v1, namespace: open-cluster-management}]
