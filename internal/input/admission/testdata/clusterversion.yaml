sound: {apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}, spec: {desiredUpdate: {version: 4.21.16}}}
cases:
  - {shows: {desiredUpdate: {architecture: Multi, image: "a@sha256:01"}}, near: {desiredUpdate: {architecture: Multi}}, says: cannot set both Architecture and Image}
  - {shows: {desiredUpdate: {architecture: Multi, version: null}}, says: Version must be set if Architecture is set}
  - {shows: {desiredUpdate: {image: "a:4.21.16"}}, near: {desiredUpdate: {image: "a:4.21.16", force: true}}, says: a real cluster verifies a release only by its digest}
  - {name: edge, near: {desiredUpdate: {image: "a@sha256:01"}}, says: the cluster-version operator reads only the ClusterVersion named version}
