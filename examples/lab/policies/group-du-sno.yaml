apiVersion: policy.open-cluster-management.io/v1
kind: PolicyGenerator
metadata: {name: group-du-sno}
policyDefaults:
  namespace: ztp
  placement:
    labelSelector: {group-du-sno: ""}
policies:
  - name: clock
    policyAnnotations: {ran.openshift.io/ztp-deploy-wave: "10"}
    manifests:
      - path: source-crs/clock.yaml
        patches:
          - spec:
              profile:
                - name: follower
                  interface: '{{hub fromConfigMap "" "zones" (printf "%s-clock" (index .ManagedClusterLabels "zone")) hub}}'
