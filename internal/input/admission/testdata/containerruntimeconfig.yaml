sound:
  apiVersion: machineconfiguration.openshift.io/v1
  kind: ContainerRuntimeConfig
  metadata: {name: du}
  spec: {containerRuntimeConfig: {defaultRuntime: crun}}
cases:
  - {shows: {containerRuntimeConfig: {pidsLimit: 19}}, near: {containerRuntimeConfig: {pidsLimit: 20}}, says: invalid PidsLimit 19}
  - {shows: {containerRuntimeConfig: {pidsLimit: -1}}, near: {containerRuntimeConfig: {pidsLimit: 0}}, says: invalid PidsLimit -1}
  - {shows: {containerRuntimeConfig: {logSizeMax: 8Ki}}, near: {containerRuntimeConfig: {logSizeMax: 8193}}, says: 'invalid LogSizeMax "8Ki", cannot be less than 8kB'}
  - {shows: {containerRuntimeConfig: {logSizeMax: 1}}, near: {containerRuntimeConfig: {logSizeMax: "-1"}}, says: invalid LogSizeMax "1"}
  - {shows: {containerRuntimeConfig: {overlaySize: -1G}}, near: {containerRuntimeConfig: {overlaySize: 8G}}, says: invalid overlaySize "-1G"}
  - {shows: {containerRuntimeConfig: {logLevel: warning}}, near: {containerRuntimeConfig: {logLevel: warn}}, says: invalid LogLevel "warning"}
  - {shows: {containerRuntimeConfig: {defaultRuntime: kata}}, near: {containerRuntimeConfig: {defaultRuntime: runc}}, says: 'invalid DefaultRuntime "kata", must be one of crun, runc'}
