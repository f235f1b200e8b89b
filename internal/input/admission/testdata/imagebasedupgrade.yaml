sound: {apiVersion: lca.openshift.io/v1, kind: ImageBasedUpgrade, metadata: {name: upgrade}, spec: {stage: Idle}}
cases:
  - {name: edge, says: ibu is a singleton}
  - {shows: {stage: prep}, near: {stage: Prep}, says: "supported values: \"Idle\""}
  - {shows: {seedImageRef: {image: "a b"}}, near: {seedImageRef: {image: "a/b:1"}}, says: an image is not empty}
  - shows: {seedImageRef: {image: "a/b:4.22.5", version: 4.22.1}}
    near: {seedImageRef: {image: "a/b:v4.22.1-rc.1-du", version: 4.22.1-rc.1}}
    says: the image's tag shows 4.22.5
  - stored: {spec: {stage: Prep, seedImageRef: {version: 4.22.1}}, status: {validNextStages: [Idle], conditions: [{type: Idle, status: "False"}]}}
    shows: {stage: Prep, seedImageRef: {version: 4.22.2}}
    near: {stage: Idle, seedImageRef: {version: 4.22.2}}
    says: can not change spec.seedImageRef while ibu is in progress
  - stored: {status: {validNextStages: [Prep], conditions: [{type: Idle, status: "True"}]}}
    shows: {stage: Upgrade}
    near: {stage: Prep, seedImageRef: {version: 4.22.2}}
    says: the stage transition is not permitted
