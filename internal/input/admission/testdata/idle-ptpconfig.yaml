sound:
  apiVersion: ptp.openshift.io/v1
  kind: PtpConfig
  metadata: {name: du, namespace: default}
  spec:
    profile: [{name: follower}]
    recommend: [{profile: follower, priority: 4, match: [{nodeLabel: node-role.kubernetes.io/master}]}]
with:
  - {apiVersion: ptp.openshift.io/v1, kind: PtpOperatorConfig, metadata: {name: default, namespace: default}}
cases:
  - {namespace: other, says: "the PTP operator reads only its own namespace, default"}
  - shows: {recommend: [{profile: folower, match: [{nodeName: du}]}]}
    near: {recommend: [{profile: leader, match: [{nodeName: du}]}]}
    other: {profile: [{name: leader}], recommend: []}
    says: no PtpConfig has the profile 'folower'
  - other: {recommend: []}
    version: 4.21.0
    nearVersion: 4.22.0
    says: more than one profile is named 'follower'
  - shows: {recommend: [{profile: follower, priority: 4}]}
    says: the operator passes over a recommend without match, as that of 'follower' is
  - shows: {recommend: [{profile: follower, match: [{nodeLabel: node-role.kubernetes.io/master=}]}]}
    says: "the operator takes a nodeLabel for a label's key, so no node meets 'node-role.kubernetes.io/master='"
  - shows: {recommend: [{profile: follower, match: [{nodeLabel: node-role.kubernetes.io/$mcp}, {nodeName: cu}]}]}
    near: {recommend: [{profile: follower, match: [{nodeLabel: node-role.kubernetes.io/$mcp}, {nodeName: du}]}]}
    says: no match is met by the node
  - shows: {recommend: [{profile: follower, match: [{nodeLabel: node-role.kubernetes.io/infra}]}]}
    near: {recommend: [{profile: follower, match: [{nodeLabel: example.com/gnss}]}]}
    says: no match is met by the node
  - other: {profile: [{name: leader}], recommend: [{profile: leader, priority: 4, match: [{nodeName: du}]}]}
    shows: {recommend: [{profile: follower, priority: 5, match: [{nodeName: du}]}]}
    says: "the operator runs only the profiles of the lowest priority that the node meets, 4, and 'follower' has 5"
