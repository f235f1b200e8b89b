sound:
  apiVersion: sriovnetwork.openshift.io/v1
  kind: SriovNetworkNodePolicy
  metadata: {name: fh, namespace: default}
  spec:
    resourceName: du_fh
    numVfs: 8
    nicSelector: {pfNames: [ens1]}
    nodeSelector: {node-role.kubernetes.io/master: ""}
with:
  - {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovOperatorConfig, metadata: {name: default, namespace: default}, spec: {enableOperatorWebhook: true}}
cases:
  - shows: {resourceName: du-fh, nicSelector: null}
    near: {resourceName: DU_fh2}
    says: 'admission webhook "operator-webhook.sriovnetwork.openshift.io" denied the request: resource name "du-fh" contains invalid characters'
  - {shows: {nicSelector: {pfNames: [], vendor: ""}}, near: {nicSelector: {pfNames: [], vendor: "8086"}}, says: "at least one of these parameters"}
  - {shows: {nicSelector: {pfNames: ["ens1#0#3"]}}, says: "failed to parse ens1#0#3 PF name in nicSelector, probably incorrect separator"}
  - {shows: {nicSelector: {pfNames: ["ens1#3"]}}, near: {nicSelector: {pfNames: ["ens1#3-3"]}}, says: "failed to parse ens1#3 PF name nicSelector, probably incorrect range"}
  - {shows: {nicSelector: {pfNames: ["ens1#a-3"]}}, says: "failed to parse ens1#a-3 PF name nicSelector, start range is incorrect"}
  - {shows: {nicSelector: {pfNames: ["ens1#0-"]}}, says: "failed to parse ens1#0- PF name nicSelector, end range is incorrect"}
  - {shows: {nicSelector: {pfNames: ["ens1#4-3"]}}, says: "failed to parse ens1#4-3 PF name nicSelector, end range shall not be smaller"}
  - {shows: {nicSelector: {pfNames: ["ens1#0-8"]}}, near: {nicSelector: {pfNames: ["ens1#0-7"]}}, says: "failed to parse ens1#0-8 PF name nicSelector, end range exceeds"}
  - {shows: {deviceType: vfio-pci, isRdma: true}, near: {deviceType: netdevice, isRdma: true}, says: "'deviceType: vfio-pci' conflicts with 'isRdma: true'"}
  - {shows: {deviceType: vfio-pci, linkType: IB}, near: {deviceType: vfio-pci, linkType: eth}, says: "'deviceType: vfio-pci' conflicts with 'isRdma: true'"}
  - {shows: {eSwitchMode: switchdev, linkType: ib}, near: {eSwitchMode: switchdev, linkType: ETH}, says: "'eSwitchMode: switchdev' can be used only with ethernet links"}
  - {shows: {vdpaType: vhost, deviceType: vfio-pci}, near: {vdpaType: vhost, eSwitchMode: switchdev}, says: "'deviceType: vfio-pci' conflicts with 'vhost'"}
  - {shows: {vdpaType: virtio}, near: {vdpaType: virtio, eSwitchMode: switchdev}, says: vdpa requires the device to be configured in switchdev mode}
  - shows: {nodeSelector: {node-role.kubernetes.io/du: ""}}
    near: {nodeSelector: {feature.node.kubernetes.io/network-sriov.capable: "true"}}
    says: no matched node is selected by the nodeSelector in CR fh
  - {shows: {numVfs: 0}, near: {numVfs: 1}, says: numVfs(0) in CR fh is not allowed}
  - other: {nicSelector: {pfNames: ["ens1#0-3"]}}
    shows: {nicSelector: {pfNames: ["ens1#3-7"]}}
    near: {nicSelector: {pfNames: ["ens1#4-7", "ens2#0-3"]}}
    says: "VF index range in ens1#3-7 is overlapped with existing policy other"
  - {other: {}, near: {nicSelector: {pfNames: ["ens1#0-3"]}}, says: VF index range in ens1 is overlapped with existing policy other}
  - other: {nodeSelector: {kubernetes.io/hostname: elsewhere}}
    shows: {resourceName: ""}
    says: resource name "" contains invalid characters
  - other: {nicSelector: {pfNames: ["ens1#0-3"]}, externallyManaged: true}
    shows: {nicSelector: {pfNames: ["ens1#4-7"]}}
    near: {nicSelector: {pfNames: ["ens1#4-7"]}, externallyManaged: true}
    says: externallyManage is inconsistent with existing policy other
  - other: {nicSelector: {pfNames: null, rootDevices: ["0000:3b:00.0"]}}
    shows: {nicSelector: {rootDevices: ["0000:3b:00.0"]}}
    near: {nicSelector: {rootDevices: ["0000:3b:00.1"]}}
    says: root device 0000:3b:00.0 is overlapped with existing policy other
  - other: {nicSelector: {pfNames: [ens2]}}
    shows: {excludeTopology: true}
    near: {excludeTopology: true, resourceName: du_mh}
    says: excludeTopology[true] field conflicts with policy [other].ExcludeTopology[false] as they target the same resource[du_fh]
