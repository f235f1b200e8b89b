apiVersion: ran.openshift.io/v1
kind: SiteConfig
metadata: {name: south, namespace: south}
spec:
  baseDomain: example.com
  clusterImageSetNameRef: openshift-4.18.13
  pullSecretRef: {name: pull-secret}
  clusters:
    - clusterName: edge-2
      clusterLabels: {common: true, group-du-sno: "", zone: south}
      machineNetwork: [{cidr: 192.0.2.0/24}]
      nodes:
        - hostName: edge-2.example.com
          bmcAddress: redfish-virtualmedia+https://192.0.2.12/redfish/v1/Systems/1
          bmcCredentialsName: {name: bmc-secret}
          bootMACAddress: "00:00:5e:00:53:12"
    - clusterName: core-1
      clusterLabels: {common: true, zone: south}
      apiVIP: 192.0.2.2
      ingressVIP: 192.0.2.3
      machineNetwork: [{cidr: 192.0.2.0/24}]
      nodes:
        - hostName: core-1a.example.com
          bmcAddress: redfish-virtualmedia+https://192.0.2.21/redfish/v1/Systems/1
          bmcCredentialsName: {name: bmc-secret}
          bootMACAddress: "00:00:5e:00:53:21"
        - hostName: core-1b.example.com
          bmcAddress: redfish-virtualmedia+https://192.0.2.22/redfish/v1/Systems/1
          bmcCredentialsName: {name: bmc-secret}
          bootMACAddress: "00:00:5e:00:53:22"
        - hostName: core-1c.example.com
          bmcAddress: redfish-virtualmedia+https://192.0.2.23/redfish/v1/Systems/1
          bmcCredentialsName: {name: bmc-secret}
          bootMACAddress: "00:00:5e:00:53:23"
