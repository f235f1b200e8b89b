sound:
  apiVersion: ptp.openshift.io/v1
  kind: PtpOperatorConfig
  metadata: {name: default, namespace: default}
  spec: {daemonNodeSelector: {}}
cases:
  - {name: du, says: "PtpOperatorConfig name must be 'default'"}
  - shows: {ptpEventConfig: {enableEventPublisher: true, apiVersion: "1.0"}}
    near: {ptpEventConfig: {enableEventPublisher: true, apiVersion: "1.0"}}
    nearVersion: 4.18.20
    says: v1 is no longer supported
