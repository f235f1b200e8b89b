apiVersion: ptp.openshift.io/v1
kind: PtpConfig
metadata: {name: clock, namespace: openshift-ptp}
spec:
  profile: [{name: follower}]
  recommend:
    - profile: follower
      priority: 4
      match: [{nodeLabel: node-role.kubernetes.io/master}]
