# The pattern of a group that names none. Each cluster gets its own name in place of "site".
apiVersion: siteconfig.open-cluster-management.io/v1alpha1
kind: ClusterInstance
metadata: {name: site, namespace: site}
spec:
  clusterName: site
  baseDomain: example.com
  clusterImageSetNameRef: openshift
  pullSecretRef: {name: pull-secret}
  machineNetwork: [{cidr: 192.0.2.0/24}]
  templateRefs: [{name: ibi-cluster-templates-v1, namespace: open-cluster-management}]
  nodes:
    - hostName: site.example.com
      role: master
      bmcAddress: redfish-virtualmedia+https://bmc.example.com/redfish/v1/Systems/1
      bmcCredentialsName: {name: bmc-secret}
      bootMACAddress: "00:00:5e:00:53:01"
      templateRefs: [{name: ibi-node-templates-v1, namespace: open-cluster-management}]
