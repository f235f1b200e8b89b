kind: PackageManifest
status:
  packageName: radio
  defaultChannel: stable
  channels: [{name: stable, currentCSV: radio.v1.5.0, currentCSVDesc: {version: 1.5.0}}]
