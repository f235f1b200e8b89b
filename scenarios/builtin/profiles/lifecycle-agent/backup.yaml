apiVersion: v1
kind: Namespace
metadata: {name: openshift-adp}
---
# A group upgrade hands this to each cluster.
apiVersion: v1
kind: ConfigMap
metadata: {name: klusterlet-backup, namespace: openshift-adp}
data:
  klusterlet.yaml: |
    apiVersion: velero.io/v1
    kind: Backup
    metadata: {name: klusterlet, namespace: openshift-adp}
    spec: {includedNamespaces: [open-cluster-management-agent]}
    ---
    apiVersion: velero.io/v1
    kind: Restore
    metadata: {name: klusterlet, namespace: openshift-adp}
    spec: {backupName: klusterlet}
