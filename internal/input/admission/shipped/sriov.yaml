# The SR-IOV operator's webhook, less the rules that need the node's NICs.
- apiVersion: sriovnetwork.openshift.io/v1
  kind: SriovNetworkNodePolicy
  webhook: operator-webhook.sriovnetwork.openshift.io
  errors: first
  related: {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovOperatorConfig, name: default}
  # Before 4.16 the operator makes that object itself, with the webhook on.
  runsIf: "related == [] ? minor < 16 : related[0].spec.?enableOperatorWebhook.orValue(minor < 16)"
  ifOff: SriovOperatorConfig default is not there yet, or does not set enableOperatorWebhook
  variables:
    - {name: name, is: object.metadata.name}
    # The operator once kept a policy of this name for itself.
    - {name: checked, is: "name != 'default'"}
    - {name: resource, is: "spec.?resourceName.orValue('')"}
    - {name: nic, is: "spec.?nicSelector.orValue({})"}
    - {name: pfNames, is: "checked ? nic.?pfNames.orValue([]) : []"}
    - {name: ranged, is: "pfNames.filter(pf, pf.contains('#'))"}
    - {name: wellFormed, is: "'^[^#]*#[0-9]{1,9}-[0-9]{1,9}$'"}
    # Each of this policy's PFs, and of the others' on the node. One without a range stands at -1.
    - name: claims
      is: >-
        ([object] + othersOnNode).map(policy, policy.spec.?nicSelector.?pfNames.orValue([]).filter(pf, !pf.contains('#') || pf.matches(wellFormed)).map(pf, {
          'policy': dyn(policy.metadata.name), 'text': dyn(pf), 'pf': dyn(pf.split('#')[0]), 'external': dyn(policy.spec.?externallyManaged.orValue(false)),
          'range': dyn(pf.contains('#') ? pf.split('#')[1].split('-').map(n, int(n)) : [-1, -1])})).flatten()
    - {name: own, is: "claims.filter(claim, checked && claim.policy == name)"}
    - {name: pairs, is: "own.map(a, claims.filter(b, b.policy != name && b.pf == a.pf).map(b, {'own': a, 'other': b})).flatten()"}
    - {name: rivals, is: "checked ? othersOnNode : []"}
    - {name: linkType, is: "spec.?linkType.orValue('eth').lowerAscii()"}
    - {name: switchdev, is: "spec.?eSwitchMode.orValue('') == 'switchdev'"}
    - {name: deviceType, is: "spec.?deviceType.orValue('netdevice')"}
    - {name: vdpa, is: "checked && minor >= 13 && spec.?vdpaType.orValue('') in ['virtio', 'vhost']"}
  rules:
    - when: checked
      require: resource.matches('^[a-zA-Z0-9_]+$')
      field: spec.resourceName
      message: 'resource name "${resource}" contains invalid characters, the accepted syntax of the regular expressions is: "^[a-zA-Z0-9_]+$"'
    - when: checked
      require: "['vendor', 'deviceID', 'pfNames', 'rootDevices', 'netFilter'].exists(key, key in nic && size(nic[key]) > 0)"
      field: spec.nicSelector
      message: at least one of these parameters (vendor, deviceID, pfNames, rootDevices or netFilter) has to be defined in nicSelector in CR ${name}

    - each: ranged
      require: size(item.split('#')) == 2
      field: spec.nicSelector.pfNames
      message: failed to parse ${item} PF name in nicSelector, probably incorrect separator character usage
    - each: ranged
      require: size(item.split('#')[1].split('-')) == 2
      field: spec.nicSelector.pfNames
      message: failed to parse ${item} PF name nicSelector, probably incorrect range character usage
    - each: ranged
      require: item.matches(wellFormed)
      field: spec.nicSelector.pfNames
      message: "failed to parse ${item} PF name nicSelector, ${item.matches('#[0-9]+-') ? 'end' : 'start'} range is incorrect"
    - each: own
      require: item.range[0] <= item.range[1]
      field: spec.nicSelector.pfNames
      message: failed to parse ${item.text} PF name nicSelector, end range shall not be smaller than start range
    - each: own
      require: item.range[1] < spec.?numVfs.orValue(0)
      field: spec.nicSelector.pfNames
      message: "failed to parse ${item.text} PF name nicSelector, end range exceeds the maximum VF index "

    # The operator's mutating webhook sets isRdma for InfiniBand.
    - when: checked && deviceType == 'vfio-pci'
      require: "!spec.?isRdma.orValue(false) && linkType != 'ib'"
      field: spec.isRdma
      message: "'deviceType: vfio-pci' conflicts with 'isRdma: true'; Set 'deviceType' to (string)'netdevice' Or Set 'isRdma' to (bool)'false'"
    - when: checked && minor >= 18 && switchdev
      require: linkType == 'eth'
      field: spec.eSwitchMode
      message: "'eSwitchMode: switchdev' can be used only with ethernet links"
    - when: vdpa
      require: deviceType == 'netdevice'
      field: spec.vdpaType
      message: "'deviceType: ${deviceType}' conflicts with '${spec.vdpaType}'; Set 'deviceType' to (string)'netdevice' Or Remove 'vdpaType'"
    - {when: vdpa, require: switchdev, field: spec.vdpaType, message: vdpa requires the device to be configured in switchdev mode}

    # A real node has more labels than a simulated one, such as those of its hardware. Its roles are known.
    - when: checked
      require: "!unmatchedLabels.exists(key, key.startsWith('node-role.kubernetes.io/'))"
      field: spec.nodeSelector
      message: no matched node is selected by the nodeSelector in CR ${name}
    - {when: checked, require: "spec.?numVfs.orValue(0) != 0", field: spec.numVfs, message: "numVfs(0) in CR ${name} is not allowed"}

    - when: minor >= 14
      each: pairs
      require: item.own.external == item.other.external
      field: spec.externallyManaged
      message: externallyManage is inconsistent with existing policy ${item.other.policy}
    - each: pairs
      require: item.own.range[1] < item.other.range[0] || item.own.range[0] > item.other.range[1]
      field: spec.nicSelector.pfNames
      message: VF index range in ${item.own.text} is overlapped with existing policy ${item.other.policy}
    - when: minor >= 14
      each: >-
        rivals.map(other, nic.?rootDevices.orValue([]).filter(device, device in other.spec.?nicSelector.?rootDevices.orValue([]))
          .map(device, [device, other.metadata.name])).flatten()
      require: "false"
      field: spec.nicSelector.rootDevices
      message: root device ${item[0]} is overlapped with existing policy ${item[1]}
    - when: minor >= 13
      each: rivals.filter(other, other.spec.?resourceName.orValue('') == resource)
      require: item.spec.?excludeTopology.orValue(false) == spec.?excludeTopology.orValue(false)
      field: spec.excludeTopology
      message: >-
        excludeTopology[${spec.?excludeTopology.orValue(false)}] field conflicts with policy
        [${item.metadata.name}].ExcludeTopology[${item.spec.?excludeTopology.orValue(false)}] as they target the same resource[${resource}]
