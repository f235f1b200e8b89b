# The Node Tuning Operator's webhook, from 4.11 to 4.22. It does not compare CPU numbers with the node's.
- apiVersion: performance.openshift.io/v2
  kind: PerformanceProfile
  webhook: vwb.performance.openshift.io
  variables:
    - {name: selector, is: "spec.?nodeSelector.orValue({})"}
    - {name: cpu, is: "spec.?cpu.orValue({})"}
    - {name: given, is: "['reserved', 'isolated', 'offlined', 'shared'].filter(set, set in cpu)"}
    - {name: unparsed, is: "given.map(set, cpusError(cpu[set])).filter(cause, cause != '')"}
    - {name: bothGiven, is: "has(cpu.reserved) && has(cpu.isolated)"}
    - {name: parsed, is: "bothGiven && unparsed == []"}
    - {name: pages, is: "spec.?hugepages.?pages.orValue([])"}
    - {name: kernelPage, is: "spec.?kernelPageSize.orValue('4k')"}
    # A profile that selects no node may have the sizes of any architecture.
    - name: sizes
      is: >-
        minor < 18 || architecture == 'amd64' ? ['2M', '1G']
        : architecture != 'arm64' ? ['16G', '1G', '2M', '32M', '512M', '64k']
        : kernelPage == '64k' ? ['2M', '512M', '16G']
        : ['64k', '2M', '32M', '1G']
    - {name: realTimeKernel, is: "spec.?realTimeKernel.?enabled.orValue(false)"}
    - {name: hints, is: "spec.?workloadHints.orValue({})"}
    - {name: devices, is: "spec.?net.?devices.orValue([])"}
    - {name: tuning, is: "spec.?hardwareTuning.orValue({})"}
  rules:
    - each: others
      require: item.spec.?nodeSelector.orValue({}) != selector
      field: spec.nodeSelector
      message: the profile has the same node selector as the performance profile "${item.metadata.name}"

    - {require: has(spec.cpu), field: spec.cpu, problem: required, message: cpu section required}
    - {when: has(spec.cpu), require: has(cpu.isolated), field: spec.cpu.isolated, problem: required, message: isolated CPUs required}
    - {when: has(spec.cpu), require: has(cpu.reserved), field: spec.cpu.reserved, problem: required, message: reserved CPUs required}
    - {when: bothGiven, require: parsed, field: spec.cpu, problem: internal, message: "${unparsed[0]}"}
    - {when: parsed, require: "cpus(cpu.reserved) != []", field: spec.cpu.reserved, message: reserved CPUs can not be empty}
    - {when: parsed, require: "cpus(cpu.isolated) != []", field: spec.cpu.isolated, message: isolated CPUs can not be empty}
    # From 4.15 each overlap is told in both orders.
    - when: parsed
      each: >-
        given.transformList(i, a, given.transformList(j, b, i < j || i > j && minor >= 15, [a, b])).flatten()
      require: cpus(cpu[item[0]], cpu[item[1]]) == []
      field: spec.cpu
      problem: forbidden
      message: "${item[0]} and ${item[1]} cpus overlap: ${cpus(cpu[item[0]], cpu[item[1]])}"

    - require: size(spec.?machineConfigLabel.orValue({})) <= 1
      field: spec.machineConfigLabel
      message: you should provide only 1 MachineConfigLabel
    - require: size(spec.?machineConfigPoolSelector.orValue({})) <= 1
      field: spec.machineConfigPoolSelector
      message: you should provide only 1 MachineConfigPoolSelector
    - {require: has(spec.nodeSelector), field: spec.nodeSelector, problem: required, message: the nodeSelector required}
    - {require: size(selector) <= 1, field: spec.nodeSelector, message: you should provide ony 1 NodeSelector} # sic
    - when: "!has(spec.machineConfigLabel) || !has(spec.machineConfigPoolSelector)"
      require: selector.exists(key, size(key.split('/')) == 2)
      field: spec.nodeSelector
      message: >-
        machineConfigLabels or machineConfigPoolSelector are not set, but we can not set it automatically
        because of an invalid NodeSelector label key that can't be split into domain/role

    - when: minor >= 18 && architecture != ''
      require: kernelPage == '4k' || kernelPage == '64k' && architecture == 'arm64'
      field: spec.kernelPageSize
      message: "KernelPageSize should be equal to one of: ${architecture == 'arm64' ? '64k' : '4k'}"
    - when: minor >= 18 && architecture == 'arm64'
      require: kernelPage != '64k' || !realTimeKernel
      field: spec.kernelPageSize
      message: 64k pages are not supported on ARM64 with a real-time kernel yet

    - when: minor >= 21 && pages != []
      require: has(spec.hugepages.defaultHugepagesSize)
      field: spec.hugepages.defaultHugepagesSize
      problem: required
      message: defaultHugepagesSize must be specified when hugepages are configured
    - when: minor < 18
      require: spec.?hugepages.?defaultHugepagesSize.orValue('2M') in sizes
      field: spec.hugepages.defaultHugepagesSize
      message: hugepages default size should be equal to "1G" or "2M"
    - when: minor >= 18
      require: spec.?hugepages.?defaultHugepagesSize.orValue('2M') in sizes
      field: spec.hugepages.defaultHugepagesSize
      message: >-
        The compatible default huge page sizes for the selected kernel page size ${kernelPage} are: ${sizes}.
        doc reference=https://docs.kernel.org/mm/vmemmap_dedup.html
    - when: minor < 18
      each: pages
      require: item.?size.orValue('') in sizes
      field: spec.hugepages.pages
      message: the page size should be equal to "1G" or "2M"
    - when: minor >= 18
      each: pages.map(page, page.?size.orValue(''))
      require: item in sizes
      field: spec.hugepages.pages
      value: item
      message: >-
        The compatible huge page sizes for the selected kernel page size ${kernelPage} are: ${sizes}.
        doc reference=https://docs.kernel.org/mm/vmemmap_dedup.html
    - each: pages.filter(page, !has(page.node)).map(page, page.?size.orValue(''))
      require: pages.exists_one(page, !has(page.node) && page.?size.orValue('') == item)
      field: spec.hugepages.pages
      message: the page with the size "${item}" and without the specified NUMA node, has duplication
    - each: pages.filter(page, has(page.node))
      require: pages.exists_one(page, page.?node == item.?node && page.?size == item.?size)
      field: spec.hugepages.pages
      message: the page with the size "${item.?size.orValue('')}" and with specified NUMA node ${item.node}, has duplication

    - require: spec.?numa.?topologyPolicy.orValue('none') in ['none', 'best-effort', 'restricted', 'single-numa-node']
      field: spec.numa.topologyPolicy
      message: unrecognized value for topologyPolicy

    - {each: devices, require: "item.?interfaceName.orValue('any') != ''", field: spec.net.devices, message: device name cannot be empty}
    - each: devices.filter(device, has(device.vendorID))
      require: item.vendorID.matches('^0x[0-9a-fA-F]{1,4}$')
      field: spec.net.devices
      message: >-
        device vendor ID ${item.vendorID} has an invalid format. Vendor ID should be represented as 0x<4 hexadecimal digits> (16 bit representation)
    - each: devices.filter(device, has(device.deviceID))
      require: item.deviceID.matches('^0x[0-9a-fA-F]{1,4}$')
      field: spec.net.devices
      message: >-
        device model ID ${item.deviceID} has an invalid format. Model ID should be represented as 0x<4 hexadecimal digits> (16 bit representation)
    - each: devices.filter(device, has(device.deviceID))
      require: has(item.vendorID)
      field: spec.net.devices
      message: device model ID can not be used without specifying the device vendor ID.

    - when: realTimeKernel
      require: hints.?realTime.orValue(true)
      field: spec.workloadHints.realTime
      message: realtime kernel is enabled, but realtime workload hint is explicitly disable
    - when: minor >= 12 && hints.?highPowerConsumption.orValue(false)
      require: "!hints.?perPodPowerManagement.orValue(false)"
      field: spec.workloadHints.HighPowerConsumption
      value: "true"
      message: "Invalid WorkloadHints configuration: HighPowerConsumption and PerPodPowerManagement can not be both enabled"
    - when: minor >= 15 && hints.?mixedCpus.orValue(false)
      require: cpu.?shared.orValue('') != ''
      field: spec.workloadHints.MixedCpus
      value: "true"
      message: "Invalid WorkloadHints configuration: MixedCpus enabled but no shared CPUs were specified"

    - when: minor >= 16 && has(spec.hardwareTuning)
      require: has(tuning.isolatedCpuFreq) && has(tuning.reservedCpuFreq)
      field: spec.hardwareTuning
      message: both isolated and reserved cpu frequency must be declared
    - when: minor >= 16 && has(tuning.reservedCpuFreq)
      require: tuning.?isolatedCpuFreq.orValue(1) != 0
      field: spec.hardwareTuning.isolatedCpuFreq
      message: isolated cpu frequency can not be equal to 0
    - when: minor >= 16 && has(tuning.isolatedCpuFreq)
      require: tuning.?reservedCpuFreq.orValue(1) != 0
      field: spec.hardwareTuning.reservedCpuFreq
      message: reserved cpu frequency can not be equal to 0
