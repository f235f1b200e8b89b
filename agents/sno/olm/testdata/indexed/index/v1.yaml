# radio: stable is a chain, and fast has a head that covers a range. Nothing leads to the channel next.
schema: olm.package
name: radio
defaultChannel: stable
---
schema: olm.channel
package: radio
name: stable
entries:
  - {name: radio.v1.0.0}
  - {name: radio.v1.1.0, replaces: radio.v1.0.0}
  - {name: radio.v1.2.0, replaces: radio.v1.1.0}
---
schema: olm.channel
package: radio
name: fast
entries:
  - {name: radio.v1.0.0}
  - {name: radio.v1.1.0, replaces: radio.v1.0.0}
  - {name: radio.v2.0.0, replaces: radio.v1.1.0, skipRange: ">=1.0.0 <2.0.0"}
---
schema: olm.channel
package: radio
name: next
entries: [{name: radio.v3.0.0}]
---
schema: olm.deprecations
package: radio
entries: [{reference: {schema: olm.channel, name: fast}, message: Use stable.}]
---
schema: olm.bundle
package: radio
name: radio.v1.0.0
properties:
  - {type: olm.package, value: {packageName: radio, version: 1.0.0}}
  - {type: olm.gvk, value: {group: example.com, version: v1, kind: Radio}}
---
schema: olm.bundle
package: radio
name: radio.v1.1.0
properties:
  - {type: olm.package, value: {packageName: radio, version: 1.1.0}}
  - {type: olm.gvk, value: {group: example.com, version: v1, kind: Radio}}
---
schema: olm.bundle
package: radio
name: radio.v1.2.0
properties:
  - {type: olm.package, value: {packageName: radio, version: 1.2.0}}
  - {type: olm.gvk, value: {group: example.com, version: v1, kind: Radio}}
---
schema: olm.bundle
package: radio
name: radio.v2.0.0
properties:
  - {type: olm.package, value: {packageName: radio, version: 2.0.0}}
  - {type: olm.gvk, value: {group: example.com, version: v1, kind: Radio}}
  - {type: olm.gvk, value: {group: example.com, version: v2, kind: Radio}}
---
schema: olm.bundle
package: radio
name: radio.v3.0.0
properties:
  - {type: olm.package, value: {packageName: radio, version: 3.0.0}}
  - {type: olm.gvk, value: {group: example.com, version: v1, kind: Radio}}
  - {type: olm.package.required, value: {packageName: antenna, versionRange: ">=1.0.0"}}
  - {type: olm.csv.metadata, value: {installModes: [{type: AllNamespaces, supported: true}]}}
