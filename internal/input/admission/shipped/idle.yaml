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
    # The recommends of all PtpConfigs that the node is known to meet.
    - name: met
      is: >-
        ([object] + others).map(config, config.?spec.?recommend.orValue([])).flatten().filter(r, has(r.priority) && nodes.exists(node,
          r.?match.orValue([]).exists(m, m.?nodeName.orValue('') == node.metadata.name || m.?nodeLabel.orValue('') in node.metadata.labels)))
    - {name: lowest, is: "met.map(r, int(r.priority)).min()"}
  rules:
    - require: related == [] || related.exists(config, config.metadata.namespace == object.metadata.namespace)
      field: metadata.namespace
      message: the PTP operator reads only its own namespace, ${related[0].metadata.namespace}
    - each: recommended.map(r, r.?profile.orValue(''))
      require: item in defined
      field: spec.recommend.profile
      message: no PtpConfig has the profile '${item}', so the operator fails to find all the profiles and configures none
    - when: minor < 22
      each: recommended.map(r, r.?profile.orValue(''))
      require: size(defined.filter(name, name == item)) < 2
      field: spec.recommend.profile
      message: more than one profile is named '${item}', so the operator fails to find all the profiles and configures none
    - each: recommended
      require: item.?match.orValue([]) != []
      field: spec.recommend.match
      message: the operator passes over a recommend without match, as that of '${item.?profile.orValue('')}' is
    - each: matchers.map(m, m.?nodeLabel.orValue(''))
      require: "!item.contains('=')"
      field: spec.recommend.match
      message: the operator takes a nodeLabel for a label's key, so no node meets '${item}'
    - each: recommended.filter(r, r in met)
      require: met.exists(r, r.priority == lowest && r.?profile == item.?profile)
      field: spec.recommend.priority
      message: the operator runs only the profiles of the lowest priority that the node meets, ${lowest}, and '${item.?profile.orValue('')}' has ${item.priority}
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
  kind: Image
  atEnd: true
  variables:
    - {name: sources, is: "spec.?registrySources.orValue({})"}
  rules:
    - require: sources.?allowedRegistries.orValue([]) == [] || sources.?blockedRegistries.orValue([]) == []
      field: spec.registrySources
      message: only one of allowedRegistries and blockedRegistries may be given, so the machine-config controller passes on no registry setting and no mirror

- apiVersion: operators.coreos.com/v1alpha1
  kind: Subscription
  atEnd: true
  rules:
    - each: others.filter(other, other.metadata.name < object.metadata.name)
      require: item.?spec.?name.orValue('') != spec.?name.orValue('')
      field: spec.name
      message: the Subscription ${item.metadata.name} has the same package, and OLM resolves both only if they come together and ask for the same bundle
