sound: {apiVersion: config.openshift.io/v1, kind: Image, metadata: {name: cluster}, spec: {registrySources: {allowedRegistries: [quay.io]}}}
cases:
  - shows: {registrySources: {blockedRegistries: [docker.io]}}
    near: {registrySources: {blockedRegistries: []}}
    says: only one of allowedRegistries and blockedRegistries may be given
