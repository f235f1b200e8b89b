sound:
  apiVersion: ptp.openshift.io/v1
  kind: PtpConfig
  metadata: {name: du, namespace: default}
  spec:
    profile: [{name: slave, interface: ens1, ptp4lConf: "[global]\n# [comment]\ntwoStepFlag 1\n"}]
cases:
  - shows: {profile: [{interface: ens1, ptp4lConf: "[ens2]\nmasterOnly 0\n[global]\n"}]}
    near: {profile: [{interface: ens1, ptp4lConf: "[ens1]\nmasterOnly 0\n[global]\n"}, {interface: "", ptp4lConf: "[ens2]\n"}]}
    says: 'admission webhook "vptpconfig.kb.io" denied the request: interface section [ens2] not allowed when specifying interface section'
  - shows: {profile: [{ptpSchedulingPolicy: SCHED_FIFO}]}
    near: {profile: [{ptpSchedulingPolicy: SCHED_FIFO, ptpSchedulingPriority: 10}, {ptpSchedulingPolicy: SCHED_OTHER}]}
    says: PtpSchedulingPriority must be set for SCHED_FIFO PtpSchedulingPolicy
  - shows: {profile: [{ptpSettings: {logreduce: "true"}}]}
    near: {profile: [{ptpSettings: {logReduce: "true", "clockId[ens1]": "5"}}]}
    says: profile.PtpSettings 'logreduce' is not a configurable setting
  - version: 4.18.1
    nearVersion: 4.19.0
    shows: {profile: [{ptpSettings: {clockType: T-BC}}]}
    near: {profile: [{ptpSettings: {clockType: T-BC}}]}
    says: profile.PtpSettings 'clockType' is not a configurable setting
  - {shows: {profile: [{ptpSettings: {stdoutFilter: "("}}]}, near: {profile: [{ptpSettings: {stdoutFilter: "^.*delay"}}]}, says: "stdoutFilter='(' is invalid; error parsing regexp"}
  - {version: 4.19.0, shows: {profile: [{ptpSettings: {logReduce: basic}}]}, near: {profile: [{ptpSettings: {logReduce: "True"}}]}, says: "logReduce='basic' is invalid"}
  - {shows: {profile: [{ptpSettings: {logReduce: much}}]}, near: {profile: [{ptpSettings: {logReduce: enhanced 30s 100}}]}, says: "logReduce mode 'much' is invalid"}
  - {shows: {profile: [{ptpSettings: {haProfiles: a;b}}]}, near: {profile: [{ptpSettings: {haProfiles: "bc-1, bc-2"}}]}, says: "haProfiles='a;b' is invalid"}
  - {shows: {profile: [{ptpSettings: {clockType: OC}}]}, near: {profile: [{ptpSettings: {clockType: T-GM}}]}, says: "clockType='OC' is invalid"}
  - shows: {profile: [{ptpSettings: {inSyncConditionTimes: "-1"}}]}
    near: {profile: [{ptpSettings: {inSyncConditionTimes: "12", inSyncConditionThreshold: "10"}}]}
    says: inSyncConditionTimes='-1' is invalid
  - shows: {profile: [{ptp4lConf: "[global\nslaveOnly 1\n"}]}
    near: {profile: [{ptp4lConf: "[global] \nslaveOnly 1\n"}]}
    says: "An SNO takes PtpConfig default/du in spite of spec.profile.ptp4lConf: Section missing closing ']'."
  - shows: {profile: [{ptp4lConf: "slaveOnly 1\n[global]\n"}]}
    near: {profile: [{ptp4lConf: "# a comment\n\n[global]\nslaveOnly 1\n"}, {ptp4lConf: ""}]}
    says: "in spite of spec.profile.ptp4lConf: Config option not in section."
