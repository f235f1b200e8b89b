apiVersion: snosim/v1
kind: Scenario
name: event-message-limit
description: The subscriptions policy never gets a status on any SNO, because its compliance Event is too long.
extends: du-270
defects: [event-message-limit]
expect:
  - clusters.converged == 0
  - findings[0].class == "rejected" && findings[0].clusters == clusters.total
  - findings[0].message.contains("common-subscriptions-policy") && findings[0].message.contains("can have at most 1024 characters")
  - policies["ztp-common.common-config-policy"].replicas.compliant == clusters.total
  - policies["ztp-common.common-subscriptions-policy"].replicas.blank == clusters.total
  - policies["ztp-group.group-du-sno-config-policy"].replicas.noncompliant == clusters.total
