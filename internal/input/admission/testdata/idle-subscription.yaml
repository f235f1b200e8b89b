sound: {apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: timing, namespace: default}, spec: {name: ptp-operator}}
cases:
  - other: {name: radio}
    shows: {name: radio}
    says: the Subscription other has the same package
