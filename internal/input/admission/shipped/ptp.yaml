# The PTP operator's webhooks. Its release is taken to be that of OpenShift.
- apiVersion: ptp.openshift.io/v1
  kind: PtpConfig
  webhook: vptpconfig.kb.io
  errors: first
  code: 403
  variables:
    - {name: profiles, is: "spec.?profile.orValue([])"}
    # The webhook reads the sections of a ptp4lConf only if its first line opens one.
    - name: sections
      is: >-
        profiles.filter(p, p.?interface.orValue('') != '' && p.?ptp4lConf.orValue('').startsWith('[')).map(p,
          p.ptp4lConf.findAll(r'(?m)^\[[^\]\n]*\]').map(section, {'name': section, 'interface': p.interface})).flatten()
    - {name: confs, is: "profiles.map(p, p.?ptp4lConf.orValue(''))"}
    - name: settings
      is: >-
        minor < 12 ? [] : profiles.filter(p, has(p.ptpSettings)).map(p,
          p.ptpSettings.map(key, string(key)).sort().map(key, {'key': key, 'value': p.ptpSettings[key]})).flatten()
    - name: known
      is: >-
        ['stdoutFilter', 'logReduce'] + (minor >= 16 ? ['haProfiles'] : []) + (minor >= 19 ? ['clockType'] : []) +
        (minor >= 20 ? ['inSyncConditionTimes', 'inSyncConditionThreshold', 'controllingProfile', 'upstreamPort', 'leadingInterface'] : [])
  rules:
    - each: sections
      require: item.name in ['[global]', '[' + item.interface + ']']
      field: spec.profile.ptp4lConf
      message: interface section ${item.name} not allowed when specifying interface section
    - each: profiles
      require: item.?ptpSchedulingPolicy.orValue('') != 'SCHED_FIFO' || has(item.ptpSchedulingPriority)
      field: spec.profile.ptpSchedulingPriority
      message: PtpSchedulingPriority must be set for SCHED_FIFO PtpSchedulingPolicy

    - each: settings
      require: item.key in known || minor >= 20 && item.key.contains('clockId')
      field: spec.profile.ptpSettings
      message: profile.PtpSettings '${item.key}' is not a configurable setting
    - each: settings.filter(s, s.key == 'stdoutFilter')
      require: regexError(item.value) == ''
      field: spec.profile.ptpSettings
      message: stdoutFilter='${item.value}' is invalid; ${regexError(item.value)}
    - when: minor < 20
      each: settings.filter(s, s.key == 'logReduce')
      require: item.value.lowerAscii() in ['true', 'false']
      field: spec.profile.ptpSettings
      message: logReduce='${item.value}' is invalid; must be in 'true' or 'false'
    - when: minor >= 20
      each: settings.filter(s, s.key == 'logReduce').map(s, s.value.find(r'\S+').lowerAscii())
      require: item in ['', 'true', 'false', 'basic', 'enhanced']
      field: spec.profile.ptpSettings
      message: logReduce mode '${item}' is invalid; mode must be in 'true', 'false, 'basic', or 'enhanced'
    - each: settings.filter(s, s.key == 'haProfiles')
      require: item.value.matches(r'^[\w-]+(,\s*[\w-]+)*$')
      field: spec.profile.ptpSettings
      message: haProfiles='${item.value}' is invalid; must be comma seperated profile names # sic
    - each: settings.filter(s, s.key == 'clockType')
      require: item.value in ['T-GM', 'T-BC']
      field: spec.profile.ptpSettings
      message: clockType='${item.value}' is invalid; must be one of ['T-GM', 'T-BC']
    - each: settings.filter(s, s.key.startsWith('inSyncCondition'))
      require: item.value.matches('^[0-9]+$')
      field: spec.profile.ptpSettings
      message: ${item.key}='${item.value}' is invalid; must be an unsigned integer

    # The webhook's parser has these two errors, and the webhook throws them away.
    - each: confs
      require: "!item.matches(r'(?m)^\\[[^\\]\\n]*$')"
      field: spec.profile.ptp4lConf
      message: Section missing closing ']'
      warn: true
    - each: confs
      require: item.find(r'(?m)^[ \t]*[^#\s]').trim() in ['', '[']
      field: spec.profile.ptp4lConf
      message: Config option not in section
      warn: true

- apiVersion: ptp.openshift.io/v1
  kind: PtpOperatorConfig
  webhook: vptpoperatorconfig.kb.io
  errors: first
  code: 403
  rules:
    - when: minor >= 14
      require: object.metadata.name == 'default'
      field: metadata.name
      message: PtpOperatorConfig name must be 'default'. Only one 'default' PtpOperatorConfig configuration is allowed
    - when: minor >= 19 && spec.?ptpEventConfig.?enableEventPublisher.orValue(false)
      require: spec.ptpEventConfig.?apiVersion.orValue('') != '1.0'
      field: spec.ptpEventConfig.apiVersion
      message: v1 is no longer supported and has reached End of Life (EOL). PTP event functionality is now available only in v2.
