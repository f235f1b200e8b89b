# What the CRDs of upgrades refuse.
- apiVersion: lca.openshift.io/v1
  kind: ImageBasedUpgrade
  byCRD: true
  variables:
    - {name: stage, is: "spec.?stage.orValue('')"}
    - {name: begun, is: "stored.filter(old, has(old.status))"}
    - {name: busy, is: "begun.filter(old, !old.status.?conditions.orValue([]).exists(c, c.type == 'Idle' && c.status == 'True'))"}
  rules:
    - require: object.metadata.name == 'upgrade'
      field: metadata.name
      message: ibu is a singleton, metadata.name must be 'upgrade'
    - require: stage in ['', 'Idle', 'Prep', 'Upgrade', 'Rollback']
      field: spec.stage
      message: 'supported values: "Idle", "Prep", "Upgrade", "Rollback"'
    - when: has(spec.seedImageRef)
      require: "!has(spec.seedImageRef.image) || spec.seedImageRef.image.matches('^\\\\S+$')"
      field: spec.seedImageRef.image
      message: an image is not empty, and has no spaces
    - when: has(spec.seedImageRef)
      each: spec.seedImageRef.?image.orValue('').findAll(':v?[45][.][0-9]+[.][0-9]+').map(tag, tag.find('[0-9.]+'))
      require: item == spec.seedImageRef.?version.orValue('').split('-')[0]
      warn: true
      field: spec.seedImageRef.version
      message: the image's tag shows ${item}, and a real Prep fails unless the seed has the version that is given
    - when: stage != 'Idle'
      each: "['seedImageRef', 'oadpContent', 'extraManifests', 'autoRollbackOnFailure']"
      require: busy.all(old, old.spec[?item] == spec[?item])
      message: can not change spec.${item} while ibu is in progress
    - require: begun.all(old, stage == old.spec.?stage.orValue('') || stage in old.status.?validNextStages.orValue([]))
      message: the stage transition is not permitted. Please refer to status.validNextStages for valid transitions

- apiVersion: config.openshift.io/v1
  kind: ClusterVersion
  byCRD: true
  variables:
    - {name: arch, is: "spec.?desiredUpdate.?architecture.orValue('')"}
    - {name: image, is: "spec.?desiredUpdate.?image.orValue('')"}
  rules:
    - require: arch == '' || image == ''
      field: spec.desiredUpdate
      message: cannot set both Architecture and Image
    - require: arch == '' || spec.desiredUpdate.?version.orValue('') != ''
      field: spec.desiredUpdate
      message: Version must be set if Architecture is set
    - require: image == '' || image.contains('@') || spec.desiredUpdate.?force.orValue(false)
      warn: true
      field: spec.desiredUpdate.image
      message: a real cluster verifies a release only by its digest, and without force refuses one that is named by a tag
    - require: object.metadata.name == 'version'
      warn: true
      field: metadata.name
      message: the cluster-version operator reads only the ClusterVersion named version
