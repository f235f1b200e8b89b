# What OpenShift's own CRDs refuse, of the settings that decide a reboot.
- apiVersion: operator.openshift.io/v1
  kind: MachineConfiguration
  byCRD: true
  variables:
    - {name: policy, is: "spec.?nodeDisruptionPolicy.orValue({})"}
    - {name: entries, is: "policy.?files.orValue([]) + policy.?units.orValue([]) + (has(policy.sshkey) ? [policy.sshkey] : [])"}
  rules:
    - when: minor >= 17
      require: entries.all(entry, has(entry.actions))
      field: spec.nodeDisruptionPolicy
      problem: required
      message: each entry needs actions
    - when: minor >= 17
      each: entries.map(entry, entry.?actions.orValue([])).flatten().map(action, action.?type.orValue(''))
      require: item in ['Reboot', 'Drain', 'Reload', 'Restart', 'DaemonReload', 'None']
      field: spec.nodeDisruptionPolicy
      value: item
      message: the type of an action is one of Reboot, Drain, Reload, Restart, DaemonReload and None

- apiVersion: config.openshift.io/v1
  kind: Node
  byCRD: true
  variables:
    - {name: mode, is: "spec.?cgroupMode.orValue('')"}
  rules:
    - require: mode in ['', 'v2'] || mode == 'v1' && minor < 19
      field: spec.cgroupMode
      message: it is v2 or, before OpenShift 4.19, v1

- apiVersion: config.openshift.io/v1
  kind: ImageDigestMirrorSet
  byCRD: true
  rules: &laterKind
    - {require: minor >= 13, field: kind, problem: forbidden, message: "OpenShift has this kind only from 4.13: use an ImageContentSourcePolicy"}
- {apiVersion: config.openshift.io/v1, kind: ImageTagMirrorSet, byCRD: true, rules: *laterKind}
