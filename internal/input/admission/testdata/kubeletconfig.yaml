sound:
  apiVersion: machineconfiguration.openshift.io/v1
  kind: KubeletConfig
  metadata: {name: du}
  spec: {kubeletConfig: {maxPods: 300}}
cases:
  - {shows: {logLevel: 11}, near: {logLevel: 10}, says: "KubeletConfig's LogLevel is not valid [1,10]: 11"}
  - {shows: {kubeletConfig: {cgroupDriver: systemd}}, near: {kubeletConfig: {cgroupDriver: ""}}, says: "KubeletConfiguration: cgroupDriver is not allowed to be set, but contains: systemd"}
  - {shows: {kubeletConfig: {clusterDNS: [192.0.2.1, 192.0.2.2]}}, near: {kubeletConfig: {clusterDNS: []}}, says: "clusterDNS is not allowed to be set, but contains: [192.0.2.1 192.0.2.2]"}
  - {shows: {kubeletConfig: {clusterDomain: du}}, says: clusterDomain is not allowed}
  - {shows: {kubeletConfig: {featureGates: {A: true}}}, near: {kubeletConfig: {featureGates: {}}}, says: "featureGates is not allowed to be set, but contains: map[A:true]"}
  - {shows: {kubeletConfig: {staticPodPath: /etc}}, says: staticPodPath is not allowed}
  - shows: {kubeletConfig: {failSwapOn: false}}
    near: {kubeletConfig: {failSwapOn: false}}
    nearVersion: 4.20.8
    says: "KubeletConfiguration: failSwapOn is not allowed to be set, but contains: false"
  - shows: {kubeletConfig: {memorySwap: {swapBehavior: LimitedSwap}}}
    near: {kubeletConfig: {memorySwap: {}}}
    says: "KubeletConfiguration: swapBehavior is not allowed to be set, but contains: LimitedSwap"
  - shows: {autoSizingReserved: true, kubeletConfig: {systemReserved: {memory: 3Gi}}}
    near: {autoSizingReserved: false, kubeletConfig: {systemReserved: {memory: 3Gi}}}
    says: "KubeletConfiguration: autoSizingReserved and systemdReserved cannot be set together"
