version: "2"
run:
  timeout: 20m
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, forbidigo, funlen, gocognit, misspell, nilerr, noctx, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    funlen: {lines: 60, statements: 45}
    gocognit: {min-complexity: 30}
    misspell: {ignore-rules: [nto]} # the node tuning operator, in its MachineConfigs' names
    nolintlint: {require-explanation: true, require-specific: true}
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: '^time\.(Now|Since|Until|Sleep|After)$', msg: agents use the simulated clock}
        - {pattern: '^rand\.', msg: agents draw from their seeded stream}
    revive:
      rules: [{name: exported}, {name: package-comments}, {name: var-naming}, {name: unused-parameter}, {name: redefines-builtin-id}]
    depguard:
      rules:
        only-embedded-links-the-server:
          files: ["!**/sim/embedded/**"]
          deny:
            - {pkg: k8s.io/kubernetes/cmd, desc: only sim/embedded links the API server}
            - {pkg: go.etcd.io/etcd/server, desc: only sim/embedded links etcd}
        only-main-imports-embedded:
          files: ["!**/cmd/snosim/*.go", "!**/sim/embedded/**"]
          deny: [{pkg: github.com/snosim/snosim/sim/embedded, desc: take a hosted.Start instead}]
        # Each rule below denies the whole module, less what it allows.
        internal:
          files: ["${base-path}/internal/**"]
          list-mode: lax
          allow: [github.com/snosim/snosim/internal]
          deny: [{pkg: github.com/snosim/snosim, desc: may import only internal}]
        metrics:
          files: ["${base-path}/metrics/**"]
          list-mode: lax
          allow: [github.com/snosim/snosim/internal, github.com/snosim/snosim/metrics/internal]
          deny: [{pkg: github.com/snosim/snosim, desc: the judge may import only internal}]
        agents:
          files: ["${base-path}/agents/**"]
          list-mode: lax
          allow: [github.com/snosim/snosim/internal]
          deny: [{pkg: github.com/snosim/snosim, desc: "agents may import only internal, and no other agent"}]
        scenarios:
          files: ["${base-path}/scenarios/**"]
          list-mode: lax
          allow: [github.com/snosim/snosim/internal, github.com/snosim/snosim/scenarios]
          deny: [{pkg: github.com/snosim/snosim, desc: scenarios may import only internal}]
        reports:
          files: ["${base-path}/reports/**", "!$test"]
          list-mode: lax
          allow: [github.com/snosim/snosim/metrics, github.com/snosim/snosim/internal/result]
          deny: [{pkg: github.com/snosim/snosim, desc: reports may import only the results}]
        sim:
          files: ["${base-path}/sim/**"]
          deny: [{pkg: github.com/snosim/snosim/reports, desc: sim shows nothing}, {pkg: github.com/snosim/snosim/cmd, desc: sim shows nothing}]
  exclusions:
    rules:
      - {path-except: ^agents/, linters: [forbidigo]}
      - {path: _test\.go, linters: [funlen]} # tables are long
      - {path: internal/pins/, linters: [depguard]}
formatters:
  enable: [gofmt]
