sound:
  apiVersion: ptp.openshift.io/v1
  kind: PtpConfig
  metadata: {name: du, namespace: default}
  spec:
    profile: [{name: follower}]
    recommend: [{profile: follower, match: [{nodeLabel: node-role.kubernetes.io/master}]}]
with:
  - {apiVersion: ptp.openshift.io/v1, kind: PtpOperatorConfig, metadata: {name: default, namespace: default}}
cases:
  - {namespace: other, says: "the PTP operator reads only its own namespace, default"}
  - shows: {recommend: [{profile: folower}]}
    near: {recommend: [{profile: leader}]}
    other: {profile: [{name: leader}]}
    says: no PtpConfig has the profile 'folower'
  - shows: {recommend: [{profile: follower, match: [{nodeLabel: node-role.kubernetes.io/$mcp}, {nodeName: cu}]}]}
    near: {recommend: [{profile: follower, match: [{nodeLabel: node-role.kubernetes.io/$mcp}, {nodeName: du}]}]}
    says: no match is met by the node
  - shows: {recommend: [{profile: follower, match: [{nodeLabel: node-role.kubernetes.io/infra}]}]}
    near: {recommend: [{profile: follower, match: [{nodeLabel: example.com/gnss}]}]}
    says: no match is met by the node
