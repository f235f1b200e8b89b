apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: clusters, namespace: openshift-gitops}
spec:
  project: default
  source: {repoURL: "https://git.example.com/radio/lab.git", targetRevision: main, path: sites}
  destination: {server: "https://kubernetes.default.svc", namespace: clusters-sub}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: policies, namespace: openshift-gitops}
spec:
  project: default
  source: {repoURL: "https://git.example.com/radio/lab.git", targetRevision: main, path: policies}
  destination: {server: "https://kubernetes.default.svc", namespace: policies-sub}
