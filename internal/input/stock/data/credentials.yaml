# Secrets, certificates and roles. Every value is made up, and the one certificate has no key.
credentials:
  - apiVersion: v1
    kind: Secret
    metadata: {name: pull-secret, namespace: openshift-config}
    type: kubernetes.io/dockerconfigjson
    data: # made-up logins for cloud.openshift.com, quay.io and registry.redhat.io
      .dockerconfigjson: eyJhdXRocyI6eyJjbG91ZC5vcGVuc2hpZnQuY29tIjp7ImF1dGgiOiJjMjV2YzJsdE9tNXZibVU9IiwiZW1haWwiOiJub2JvZHlAZXhhbXBsZS5jb20ifSwicXVheS5pbyI6eyJhdXRoIjoiYzI1dmMybHRPbTV2Ym1VPSIsImVtYWlsIjoibm9ib2R5QGV4YW1wbGUuY29tIn0sInJlZ2lzdHJ5LnJlZGhhdC5pbyI6eyJhdXRoIjoiYzI1dmMybHRPbTV2Ym1VPSIsImVtYWlsIjoibm9ib2R5QGV4YW1wbGUuY29tIn19fQ==
  - {apiVersion: v1, kind: Secret, metadata: {name: kubeadmin, namespace: kube-system}, type: Opaque, data: {kubeadmin: bWFkZS11cC1wYXNzd29yZC1oYXNo}}
  - &tls
    apiVersion: v1
    kind: Secret
    metadata: {name: router-ca, namespace: openshift-ingress-operator}
    type: kubernetes.io/tls
    data:
      tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJpVENDQVMrZ0F3SUJBZ0lVT0Y3bzlXOForclRDbGpSL0x1bzZGL0dPODhjd0NnWUlLb1pJemowRUF3SXcKR1RFWE1CVUdBMVVFQXd3T2MyNXZjMmx0TFcxaFpHVXRkWEF3SUJjTk1qWXhNakk1TURNek5EQTVXaGdQTWpFeQpOakV5TURVd016TTBNRGxhTUJreEZ6QVZCZ05WQkFNTURuTnViM05wYlMxdFlXUmxMWFZ3TUZrd0V3WUhLb1pJCnpqMENBUVlJS29aSXpqMERBUWNEUWdBRVBPR0JOZ2NOZE55dWVzdjI5bFAvUm0zZVlsZVhxTU1oK3VyWVhMR1gKT2ZwS1VPdUh3SmxZemhsR1luYkZDaFlMQ1pST1FHcXNHT2dJclFXcDd4dXE5Nk5UTUZFd0hRWURWUjBPQkJZRQpGRDhTS1R2M2EyU0x3RVozT0U5SW0xQlUzOU1mTUI4R0ExVWRJd1FZTUJhQUZEOFNLVHYzYTJTTHdFWjNPRTlJCm0xQlUzOU1mTUE4R0ExVWRFd0VCL3dRRk1BTUJBZjh3Q2dZSUtvWkl6ajBFQXdJRFNBQXdSUUloQUk5QVF4YmwKMXA2dURUZ20zWFVYR2FlRDVJNWdXbi9xL1NLVXZBSGdoTkR0QWlCRU5zUkMwNllEb3ArdzI3QnRWb3c5ZW9GWgpYN0FBVklCU2VwTEszdVRIMUE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
      tls.key: bWFkZS11cC1wcml2YXRlLWtleQ==
  - {<<: *tls, metadata: {name: router-certs-default, namespace: openshift-ingress}}
  - {<<: *tls, metadata: {name: serving-cert, namespace: openshift-apiserver}}
  - {<<: *tls, metadata: {name: serving-cert, namespace: openshift-oauth-apiserver}}
  - {<<: *tls, metadata: {name: console-serving-cert, namespace: openshift-console}}
  - apiVersion: v1
    kind: Secret
    metadata: {name: hub-kubeconfig-secret, namespace: open-cluster-management-agent}
    type: Opaque
    data: {cluster-name: "${clusterBase64}", tls.crt: bWFkZS11cC1jZXJ0aWZpY2F0ZQ==, tls.key: bWFkZS11cC1wcml2YXRlLWtleQ==}

  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: default-ingress-cert, namespace: openshift-config-managed}
    data:
      ca-bundle.crt: &certificate |
        -----BEGIN CERTIFICATE-----
        MIIBiTCCAS+gAwIBAgIUOF7o9W8Z+rTCljR/Luo6F/GO88cwCgYIKoZIzj0EAwIw
        GTEXMBUGA1UEAwwOc25vc2ltLW1hZGUtdXAwIBcNMjYxMjI5MDMzNDA5WhgPMjEy
        NjEyMDUwMzM0MDlaMBkxFzAVBgNVBAMMDnNub3NpbS1tYWRlLXVwMFkwEwYHKoZI
        zj0CAQYIKoZIzj0DAQcDQgAEPOGBNgcNdNyuesv29lP/Rm3eYleXqMMh+urYXLGX
        OfpKUOuHwJlYzhlGYnbFChYLCZROQGqsGOgIrQWp7xuq96NTMFEwHQYDVR0OBBYE
        FD8SKTv3a2SLwEZ3OE9Im1BU39MfMB8GA1UdIwQYMBaAFD8SKTv3a2SLwEZ3OE9I
        m1BU39MfMA8GA1UdEwEB/wQFMAMBAf8wCgYIKoZIzj0EAwIDSAAwRQIhAI9AQxbl
        1p6uDTgm3XUXGaeD5I5gWn/q/SKUvAHghNDtAiBENsRC06YDop+w27BtVow9eoFZ
        X7AAVIBSepLK3uTH1A==
        -----END CERTIFICATE-----
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: service-ca, namespace: openshift-config-managed}, data: {ca-bundle.crt: *certificate}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt, namespace: openshift-config}, data: {ca.crt: *certificate}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: openshift-service-ca.crt, namespace: openshift-config}, data: {service-ca.crt: *certificate}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt, namespace: openshift-image-registry}, data: {ca.crt: *certificate}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: openshift-service-ca.crt, namespace: openshift-image-registry}, data: {service-ca.crt: *certificate}}

  - &role
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: cluster-admin}
    rules: [{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}, {nonResourceURLs: ["*"], verbs: ["*"]}]
  - {<<: *role, metadata: {name: admin}, rules: &edit [{apiGroups: [""], resources: [configmaps, pods, secrets, services], verbs: [create, delete, get, list, patch, update, watch]}]}
  - {<<: *role, metadata: {name: edit}, rules: *edit}
  - {<<: *role, metadata: {name: view}, rules: [{apiGroups: [""], resources: [configmaps, pods, services], verbs: [get, list, watch]}]}
  - {<<: *role, metadata: {name: self-provisioner}, rules: [{apiGroups: ["", project.openshift.io], resources: [projectrequests], verbs: [create]}]}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: cluster-admin}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
    subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:masters"}]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: self-provisioners, annotations: {rbac.authorization.kubernetes.io/autoupdate: "true"}}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: self-provisioner}
    subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated:oauth"}]
  - &builds
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: "system:build-strategy-docker-binding"}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:build-strategy-docker"}
    subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}]
  - <<: *builds
    metadata: {name: "system:build-strategy-source-binding"}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:build-strategy-source"}
  - {<<: *role, metadata: {name: "system:build-strategy-docker"}, rules: [{apiGroups: ["", build.openshift.io], resources: [builds/docker], verbs: [create]}]}
  - {<<: *role, metadata: {name: "system:build-strategy-source"}, rules: [{apiGroups: ["", build.openshift.io], resources: [builds/source], verbs: [create]}]}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: prometheus-k8s, namespace: openshift-monitoring}}
