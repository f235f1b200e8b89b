# The Machine Config Operator has no webhook for these. Its controllers take the object, and report the first error.
- apiVersion: machineconfiguration.openshift.io/v1
  kind: KubeletConfig
  controller: true
  variables:
    - {name: kubelet, is: "spec.?kubeletConfig.orValue({})"}
  rules:
    - when: has(spec.logLevel)
      require: spec.logLevel >= 1 && spec.logLevel <= 10
      message: "KubeletConfig's LogLevel is not valid [1,10]: ${spec.logLevel}"
    - each: "['cgroupDriver', 'clusterDNS', 'clusterDomain', 'featureGates', 'staticPodPath']"
      require: "!(item in kubelet) || size(kubelet[item]) == 0"
      message: "KubeletConfiguration: ${item} is not allowed to be set, but contains: ${kubelet[item]}"
    - when: minor >= 21
      require: "!has(kubelet.failSwapOn)"
      message: "KubeletConfiguration: failSwapOn is not allowed to be set, but contains: ${kubelet.failSwapOn}"
    - when: minor >= 21
      require: kubelet.?memorySwap.?swapBehavior.orValue('') == ''
      message: "KubeletConfiguration: swapBehavior is not allowed to be set, but contains: ${kubelet.memorySwap.swapBehavior}"
    - when: spec.?autoSizingReserved.orValue(false)
      require: size(kubelet.?systemReserved.orValue({})) == 0
      message: "KubeletConfiguration: autoSizingReserved and systemdReserved cannot be set together" # sic

- apiVersion: machineconfiguration.openshift.io/v1
  kind: ContainerRuntimeConfig
  controller: true
  variables:
    - {name: runtime, is: "spec.?containerRuntimeConfig.orValue({})"}
    - {name: logSize, is: "quantity(string(runtime.?logSizeMax.orValue(0)))"}
  rules:
    - when: has(runtime.pidsLimit)
      require: runtime.pidsLimit == 0 || runtime.pidsLimit >= 20
      message: invalid PidsLimit ${runtime.pidsLimit}
    - require: logSize.compareTo(quantity('0')) <= 0 || logSize.isGreaterThan(quantity('8192'))
      message: invalid LogSizeMax "${runtime.logSizeMax}", cannot be less than 8kB
    - when: has(runtime.overlaySize)
      require: "!quantity(string(runtime.overlaySize)).isLessThan(quantity('0'))"
      message: invalid overlaySize "${runtime.overlaySize}", cannot be less than 0
    - require: runtime.?logLevel.orValue('') in ['', 'error', 'fatal', 'panic', 'warn', 'info', 'debug', 'trace']
      message: invalid LogLevel "${runtime.logLevel}", must be one of error, fatal, panic, warn, info, debug, or trace
    - require: runtime.?defaultRuntime.orValue('') in ['', 'crun', 'runc']
      message: invalid DefaultRuntime "${runtime.defaultRuntime}", must be one of crun, runc
