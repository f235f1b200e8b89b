# What nothing refuses, and what leaves an object without effect.
- apiVersion: ptp.openshift.io/v1
  kind: PtpConfig
  atEnd: true
  # The operator makes this in its own namespace.
  related: {apiVersion: ptp.openshift.io/v1, kind: PtpOperatorConfig, name: default}
  variables:
    - {name: recommended, is: "spec.?recommend.orValue([])"}
    - {name: defined, is: "([object] + others).map(config, config.?spec.?profile.orValue([]).map(p, p.?name.orValue(''))).flatten()"}
    - {name: matchers, is: "recommended.map(r, r.?match.orValue([])).flatten()"}
  rules:
    - require: related == [] || related.exists(config, config.metadata.namespace == object.metadata.namespace)
      field: metadata.namespace
      message: the PTP operator reads only its own namespace, ${related[0].metadata.namespace}
    - each: recommended.map(r, r.?profile.orValue(''))
      require: item in defined
      field: spec.recommend.profile
      message: no PtpConfig has the profile '${item}', so the operator fails to find all the profiles and configures none
    # A real node has more labels than a simulated one, such as those of its hardware. Its name and its roles are known.
    - when: matchers != [] && nodes != []
      require: >-
        matchers.exists(m, m.?nodeName.orValue('') == nodes[0].metadata.name || m.?nodeLabel.orValue('') != '' &&
          (!m.nodeLabel.startsWith('node-role.kubernetes.io/') || m.nodeLabel.split('=')[0] in nodes[0].metadata.labels))
      field: spec.recommend.match
      message: no match is met by the node, so none of these profiles runs

- apiVersion: sriovnetwork.openshift.io/v1
  kind: SriovOperatorConfig
  atEnd: true
  variables:
    - {name: roles, is: "spec.?configDaemonNodeSelector.orValue({}).map(key, string(key)).filter(key, key.startsWith('node-role.kubernetes.io/')).sort()"}
  rules:
    - require: object.metadata.name == 'default'
      field: metadata.name
      message: the SR-IOV operator reads only the one named default
    - each: roles
      require: nodes.all(node, item in node.metadata.labels)
      field: spec.configDaemonNodeSelector
      message: the node lacks the label ${item}, so the daemon does not run and no VF is made

- apiVersion: sriovnetwork.openshift.io/v1
  kind: SriovNetworkNodePolicy
  atEnd: true
  related: {apiVersion: sriovnetwork.openshift.io/v1, kind: SriovOperatorConfig, name: default}
  rules:
    - when: minor >= 16
      require: related != []
      message: there is no SriovOperatorConfig default, without which the SR-IOV operator does nothing
    - require: related == [] || related.exists(config, config.metadata.namespace == object.metadata.namespace)
      field: metadata.namespace
      message: the SR-IOV operator reads only its own namespace, ${related[0].metadata.namespace}

- apiVersion: config.openshift.io/v1
  kind: ImageDigestMirrorSet
  atEnd: true
  rules: &laterKind
    - {require: minor >= 13, field: kind, message: "OpenShift has this kind only from 4.13, so a real SNO of this version does not serve it"}
- {apiVersion: config.openshift.io/v1, kind: ImageTagMirrorSet, atEnd: true, rules: *laterKind}
