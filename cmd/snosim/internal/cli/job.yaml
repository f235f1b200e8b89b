# For Kubernetes 1.29 or later. Use `kubectl create`: `kubectl apply` refuses a ConfigMap of over 256 KiB.
# Once the pods have ended:
#   snosim merge --kubeconfig FILE --namespace {{.Namespace}} --run-id {{.Name}} --out FOLDER
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{json .Name}}, namespace: {{json .Namespace}}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: {{json .Name}}}
rules:
{{- range .Rules}}
  - apiGroups: {{json .APIGroups}}
    resources: {{json .Resources}}
    verbs: {{json .Verbs}}
{{- end}}
  # By this a run tells whether the hub has controllers of its own. Without it, it goes by the CRD.
  - {apiGroups: [operator.open-cluster-management.io], resources: [clustermanagers], verbs: [list]}
  # OpenShift's default constraint would refuse the pods' fixed user and group.
  - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [nonroot-v2], verbs: [use]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: {{json .Name}}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{json .Name}}}
subjects: [{kind: ServiceAccount, name: {{json .Name}}, namespace: {{json .Namespace}}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{json .Name}}, namespace: {{json .Namespace}}}
data:
  # The hub is the cluster that the Job runs on.
  kubeconfig: |
    apiVersion: v1
    kind: Config
    current-context: hub
    contexts: [{name: hub, context: {cluster: hub, user: snosim}}]
    clusters: [{name: hub, cluster: {server: "https://kubernetes.default.svc", certificate-authority: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt}}]
    users: [{name: snosim, user: {tokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token}}]
  scenario.yaml: {{json .Scenario}}
{{- with .Policies}}
  policies.yaml: {{json .}}
{{- end}}
{{- if ne .AccessMode "none"}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: {{json .Name}}, namespace: {{json .Namespace}}}
spec:
  accessModes: [{{.AccessMode}}]
{{- with .StorageClass}}
  storageClassName: {{json .}}
{{- end}}
  resources: {requests: {storage: 5Gi}}
{{- end}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: {{json .Name}}, namespace: {{json .Namespace}}}
spec:
  completionMode: Indexed
  completions: {{.Shards}}
  parallelism: {{.Shards}}
  backoffLimitPerIndex: 2
  # Only a pod that was stopped is tried again. A second attempt must not replace a verdict.
  podFailurePolicy:
    rules: [{action: FailIndex, onExitCodes: {operator: In, values: [1, 2, 3]}}]
  template:
    spec:
      serviceAccountName: {{json .Name}}
      restartPolicy: Never
      terminationGracePeriodSeconds: 300
      securityContext: {runAsUser: 65532, runAsGroup: 65532, fsGroup: 65532}
{{- if eq .AccessMode "ReadWriteOnce"}}
      # One node can mount the claim.
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {batch.kubernetes.io/job-name: {{json .Name}}}}}
{{- end}}
      containers:
        - name: snosim
          image: {{json .Image}}
          env:
            - name: SHARD
              valueFrom: {fieldRef: {fieldPath: "metadata.annotations['batch.kubernetes.io/job-completion-index']"}}
          args: {{json .Args}}
          resources: {requests: {cpu: "1", memory: 1Gi}}
          securityContext: {allowPrivilegeEscalation: false, runAsNonRoot: true, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}
          volumeMounts: [{name: input, mountPath: /input}, {name: results, mountPath: /results}]
      volumes:
        - {name: input, configMap: {name: {{json .Name}}}}
{{- if eq .AccessMode "none"}}
        - {name: results, emptyDir: {}}
{{- else}}
        - {name: results, persistentVolumeClaim: {claimName: {{json .Name}}}}
{{- end}}
