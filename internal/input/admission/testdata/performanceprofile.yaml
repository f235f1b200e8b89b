sound:
  apiVersion: performance.openshift.io/v2
  kind: PerformanceProfile
  metadata: {name: du}
  spec:
    cpu: {reserved: 0-1, isolated: 2-7}
    hugepages: {defaultHugepagesSize: 1G, pages: [{size: 1G, count: 4}]}
    nodeSelector: {node-role.kubernetes.io/master: ""}
    realTimeKernel: {enabled: true}
cases:
  - shows: {cpu: {reserved: 0-3}}
    near: {cpu: {reserved: "0,1,8"}}
    says: >-
      admission webhook "vwb.performance.openshift.io" denied the request: PerformanceProfile.performance.openshift.io "du" is invalid:
      [spec.cpu: Forbidden: reserved and isolated cpus overlap: [2 3], spec.cpu: Forbidden: isolated and reserved cpus overlap: [2 3]]
  - {version: 4.14.9, shows: {cpu: {reserved: 0-2}}, says: "is invalid: spec.cpu: Forbidden: reserved and isolated cpus overlap: [2]"}
  - {shows: {cpu: {offlined: "7"}}, near: {cpu: {offlined: "8"}}, says: "isolated and offlined cpus overlap: [7]"}
  - {shows: {cpu: {shared: "1"}}, near: {cpu: {shared: ""}}, says: "reserved and shared cpus overlap: [1]"}
  - {shows: {cpu: {reserved: ""}}, near: {cpu: {reserved: "0"}}, says: 'spec.cpu.reserved: Invalid value: "": reserved CPUs can not be empty'}
  - {shows: {cpu: {isolated: ""}}, near: {cpu: {isolated: "7"}}, says: 'spec.cpu.isolated: Invalid value: "": isolated CPUs can not be empty'}
  - {shows: {cpu: null}, says: "spec.cpu: Required value: cpu section required"}
  - {shows: {cpu: {isolated: null}}, says: "spec.cpu.isolated: Required value: isolated CPUs required"}
  - {shows: {cpu: {reserved: null}}, says: "spec.cpu.reserved: Required value: reserved CPUs required"}
  - {shows: {cpu: {isolated: 7-2}}, near: {cpu: {isolated: 2-2}}, says: 'spec.cpu: Internal error: invalid range "7-2" (7 > 2)'}
  - {shows: {cpu: {isolated: 2-2000000000}}, near: {cpu: {isolated: 2-8191}}, says: "no machine has the CPU 2000000000"}

  - other: {}
    near: {nodeSelector: {node-role.kubernetes.io/master: null, node-role.kubernetes.io/worker: ""}}
    says: the profile has the same node selector as the performance profile "other"
  - {shows: {machineConfigLabel: {a: b, c: d}}, near: {machineConfigLabel: {a: b}}, says: you should provide only 1 MachineConfigLabel}
  - {shows: {machineConfigPoolSelector: {a: b, c: d}}, near: {machineConfigPoolSelector: {a: b}}, says: you should provide only 1 MachineConfigPoolSelector}
  - {shows: {nodeSelector: null}, says: "spec.nodeSelector: Required value: the nodeSelector required"}
  - {shows: {nodeSelector: {a/b: c}}, says: you should provide ony 1 NodeSelector}
  - shows: {nodeSelector: {node-role.kubernetes.io/master: null, du: ""}}
    near: {nodeSelector: {node-role.kubernetes.io/master: null, du: ""}, machineConfigLabel: {a: b}, machineConfigPoolSelector: {a: b}}
    says: machineConfigLabels or machineConfigPoolSelector are not set

  - {shows: {kernelPageSize: 64k}, near: {kernelPageSize: 4k}, says: "KernelPageSize should be equal to one of: 4k"}
  - arch: arm64
    shows: {kernelPageSize: 64k, hugepages: null}
    near: {kernelPageSize: 64k, hugepages: {defaultHugepagesSize: 512M, pages: [{size: 16G}]}, realTimeKernel: null}
    says: 64k pages are not supported on ARM64
  - shows: {hugepages: {defaultHugepagesSize: null}}
    near: {hugepages: {defaultHugepagesSize: null}}
    nearVersion: 4.20.8
    says: "spec.hugepages.defaultHugepagesSize: Required value: defaultHugepagesSize must be specified"
  - shows: {hugepages: {defaultHugepagesSize: 1Gi}}
    near: {hugepages: {defaultHugepagesSize: 2M}}
    says: 'Invalid value: "1Gi": The compatible default huge page sizes for the selected kernel page size 4k are: [2M 1G].'
  - shows: {hugepages: {pages: [{size: 1Gb, count: 4}]}}
    near: {hugepages: {pages: [{size: 2M, count: 4}]}}
    says: 'spec.hugepages.pages: Invalid value: "1Gb": The compatible huge page sizes for the selected kernel page size 4k are: [2M 1G].'
  - {arch: arm64, shows: {hugepages: {pages: [{size: 512M}]}}, near: {hugepages: {pages: [{size: 32M}]}}, says: "are: [64k 2M 32M 1G]"}
  - shows: {hugepages: {pages: [{size: 32M}]}}
    near: {hugepages: {pages: [{size: 32M}]}, nodeSelector: {node-role.kubernetes.io/master: null, node-role.kubernetes.io/arm: ""}}
    says: "are: [2M 1G]"
  - {version: 4.16.2, shows: {hugepages: {defaultHugepagesSize: 1Gb}}, says: hugepages default size should be equal to "1G" or "2M"}
  - {version: 4.16.2, shows: {hugepages: {pages: [{size: 1Gb}]}}, says: the page size should be equal to "1G" or "2M"}
  - shows: {hugepages: {pages: [{size: 1G}, {size: 1G}]}}
    near: {hugepages: {pages: [{size: 1G}, {size: 1G, node: 0}, {size: 2M}]}}
    says: the page with the size "1G" and without the specified NUMA node, has duplication
  - shows: {hugepages: {pages: [{size: 1G, node: 1}, {size: 1G, node: 1}]}}
    near: {hugepages: {pages: [{size: 1G, node: 0}, {size: 1G, node: 1}, {size: 2M, node: 1}]}}
    says: the page with the size "1G" and with specified NUMA node 1, has duplication

  - {shows: {numa: {topologyPolicy: single-numa}}, near: {numa: {topologyPolicy: single-numa-node}}, says: unrecognized value for topologyPolicy}
  - {shows: {net: {devices: [{interfaceName: ""}]}}, near: {net: {devices: [{interfaceName: "ens*"}]}}, says: device name cannot be empty}
  - {shows: {net: {devices: [{vendorID: "8086"}]}}, near: {net: {devices: [{vendorID: "0x8086"}]}}, says: device vendor ID 8086 has an invalid format}
  - shows: {net: {devices: [{vendorID: "0x8086", deviceID: "0x159bb"}]}}
    near: {net: {devices: [{vendorID: "0x8086", deviceID: "0x159b"}]}}
    says: device model ID 0x159bb has an invalid format
  - {shows: {net: {devices: [{deviceID: "0x159b"}]}}, says: device model ID can not be used without specifying the device vendor ID}

  - shows: {workloadHints: {realTime: false}}
    near: {workloadHints: {realTime: false}, realTimeKernel: {enabled: false}}
    says: "spec.workloadHints.realTime: Invalid value: false: realtime kernel is enabled"
  - shows: {workloadHints: {highPowerConsumption: true, perPodPowerManagement: true}}
    near: {workloadHints: {highPowerConsumption: true, perPodPowerManagement: false}}
    says: "Invalid WorkloadHints configuration: HighPowerConsumption and PerPodPowerManagement can not be both enabled"
  - shows: {workloadHints: {mixedCpus: true}}
    near: {workloadHints: {mixedCpus: true}, cpu: {shared: "8"}}
    says: "Invalid WorkloadHints configuration: MixedCpus enabled but no shared CPUs were specified"
  - shows: {hardwareTuning: {isolatedCpuFreq: 2500}}
    near: {hardwareTuning: {isolatedCpuFreq: 2500, reservedCpuFreq: 2800}}
    says: both isolated and reserved cpu frequency must be declared
  - {shows: {hardwareTuning: {isolatedCpuFreq: 0, reservedCpuFreq: 1}}, near: {hardwareTuning: {isolatedCpuFreq: 1, reservedCpuFreq: 1}}, says: isolated cpu frequency can not be equal to 0}
  - {shows: {hardwareTuning: {isolatedCpuFreq: 1, reservedCpuFreq: 0}}, near: {hardwareTuning: {isolatedCpuFreq: 1, reservedCpuFreq: 1}}, says: reserved cpu frequency can not be equal to 0}
