# What the machine-config daemon does after a change. Whatever is not listed here reboots the node:
# kernel arguments, the kernel's type, extensions, the OS image, and every other file and unit.
#
# The format is that of spec.nodeDisruptionPolicy in the MachineConfiguration "cluster". From OpenShift 4.17
# that object's entries come before these. A path covers all that lies beneath it.
files:
  - {path: /var/lib/kubelet/config.json, actions: [{type: None}]} # the pull secret
  - {path: /etc/nmstate/openshift, actions: [{type: None}]}
  - {path: /etc/containers/registries.conf, actions: [{type: Reload}]}
  - {path: /etc/containers/policy.json, actions: [{type: Reload}]}
  - {path: /etc/containers/registries.d, actions: [{type: Reload}]}
  - {path: /etc/crio/policies, actions: [{type: Reload}]}
  - {path: /etc/machine-config-daemon/no-reboot/containers-gpg.pub, actions: [{type: Reload}]}
  - {path: /etc/pki/ca-trust/source/anchors/openshift-config-user-ca-bundle.crt, actions: [{type: Restart}]}
sshkey:
  actions: [{type: None}]
