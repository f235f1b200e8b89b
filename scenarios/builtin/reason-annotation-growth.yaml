apiVersion: snosim/v1
kind: Scenario
name: reason-annotation-growth
description: The machine-config daemon's error quotes its own Node, until the reason annotation fills it.
fleet:
  - name: sno
    count: 60
    install: preinstalled
    nodeImages: {min: 0, max: 20}
policies: [pool-health]
defects: [reason-annotation-growth]
faults:
  # Stopped, as in upstream's recipe: it would put desiredConfig back at once.
  - {type: restart, agent: machine-config-controller, at: 9m, for: 6h}
  - {type: restart, agent: machine-config-daemon, at: 11m}
timeline:
  - at: 10m
    clusters: all
    patch:
      apiVersion: v1
      kind: Node
      metadata:
        name: ${cluster}
        annotations: {machineconfiguration.openshift.io/desiredConfig: null}
  # A node with less room left than this key needs refuses it.
  - at: 6h
    clusters: all
    patch:
      apiVersion: v1
      kind: Node
      metadata:
        name: ${cluster}
        annotations:
          machineconfiguration.openshift.io/desiredConfig: ${metadata.annotations['machineconfiguration.openshift.io/currentConfig']}
deadline: 7h
expect:
  - findings[0].class == "growth" && findings[0].severity == "error" && findings[0].clusters == clusters.total
  - findings[0].message.contains("machineconfiguration.openshift.io/reason") && findings[0].message.contains("262144")
  - clusters.stalled > 0 && clusters.converged > 0
