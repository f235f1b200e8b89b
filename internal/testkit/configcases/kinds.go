package configcases

// subject is a kind that policies are about. Its patterns expand to fields that a server accepts.
type subject struct {
	apiVersion, kind string
	clusterScoped    bool
	// fields are the top-level ones; without a pattern they are arbitrary. risky ones may be refused, and are only ever wanted.
	fields, risky, status string
}

const (
	container = `image: <app:1|app:2>, <args: [<-v,|> <-q,|> run],|> <env: [<{name: A, value: <a|'1'|''>},|> {name: B, value: <b|c>}],|>
		<resources: {<limits: {memory: <1Gi|1024Mi|2Gi>, cpu: <'2'|2000m>},|> <requests: {cpu: <500m|'0.5'|1>}|>},|>
		<ports: [{containerPort: <80|443>, <protocol: TCP|>}],|> <securityContext: {<privileged: <true|false>|>},|> <stdin: false|||>`
	podSpec = `{containers: [{name: main, ` + container + `}, <{name: side, image: side:1}|>], <hostNetwork: false,||> <nodeSelector: {<disk: ssd|>},||>
		<tolerations: [<{key: '', operator: Exists}|{key: a, operator: Equal, value: <b|''>}>],||> <volumes: [{name: v, emptyDir: {}}]||>}`
	workload = `selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a, <tier: <web|db>|>}}, spec: ` + podSpec + `}`
	rules    = `rules: [{apiGroups: [''], resources: [pods, <secrets|>], verbs: [get, <list,|> <watch|>]},
		<{apiGroups: [apps], resources: [deployments], verbs: [<get|'*'>], <resourceNames: [<a|>]|>}|>]`
	port       = `{name: http, port: 80, <targetPort: <8080|web>,|> <protocol: <TCP|UDP>|>}, <{name: tls, port: <443|8443>}|>`
	conditions = `conditions: [{type: Available, status: <'True'|'False'>, <reason: Fine|>}, <{type: Progressing, status: 'True'}|>]`
	rbac       = "rbac.authorization.k8s.io/v1"
	custom     = "cases.example.com/v1"
)

var subjects = []subject{
	{apiVersion: "v1", kind: "ConfigMap", fields: `<data: {<a: <x|'1'|''|1Gi>,|> <b: <text|'true'>,|> <c: z|>},|data: {a: x},|> <binaryData: {bin: /v8=},|||> <immutable: <true|false>|||>`,
		risky: `<data: {'not a key': x}|data: {a: 1}|dta: {a: x}|data: null|spec: null>`},
	{apiVersion: "v1", kind: "Secret", fields: `<data: {<a: <eA==|eg==>,|> <bin: /v8=|>},|> <stringData: {a: <x|z|''>, <b: <text|'1'>|>},|stringData: {b: text},|> <type: <Opaque|example.com/t>,||> <immutable: true|||||>`,
		risky: `<data: {a: not base64}|type: kubernetes.io/tls|stringData: {a: 1}|stringData: {}>`},
	{apiVersion: "v1", kind: "Service", fields: `spec: {<selector: {app: <a|b>},|> ports: [` + port + `], <clusterIP: None|type: NodePort|type: ClusterIP|type: LoadBalancer|type: ExternalName, externalName: a.example.com|ipFamilyPolicy: <SingleStack|PreferDualStack>|sessionAffinity: ClientIP|>}`,
		risky: `spec: {ports: [{name: http, port: 80, <nodePort: <80|40000>|>}], <type: NodePort|type: NodePort|clusterIP: <192.0.2.1|bad|None|''>|ipFamilies: [<IPv4|IPv6>]|ipFamilyPolicy: RequireDualStack>}`},
	{apiVersion: "v1", kind: "ServiceAccount", fields: `<imagePullSecrets: [<{name: a},|> <{name: b}|>],|> <secrets: [{name: s, <namespace: other|>}],|> <automountServiceAccountToken: <true|false>|>`},
	{apiVersion: "v1", kind: "LimitRange", fields: `spec: {limits: [{type: Container, <max: {memory: <1Gi|1024Mi|2Gi>},|> min: {cpu: <500m|'0.5'|1>}}, <{type: Pod, max: {cpu: '2'}}|>]}`},
	{apiVersion: "v1", kind: "ResourceQuota", fields: `spec: {hard: {pods: <'2'|2|'10'>, <memory: <1Gi|1024Mi>|>}, <scopes: [NotTerminating]||>}`},
	{apiVersion: "v1", kind: "Namespace", clusterScoped: true, fields: `<spec: {}|>`},
	{apiVersion: rbac, kind: "Role", fields: rules},
	{apiVersion: rbac, kind: "ClusterRole", clusterScoped: true, fields: rules},
	{apiVersion: rbac, kind: "RoleBinding", fields: `roleRef: {<apiGroup: rbac.authorization.k8s.io,|> kind: Role, name: <a|a|b>},
		subjects: [<{kind: ServiceAccount, name: a, namespace: <x|z>, <apiGroup: ''|>},|> <{kind: <User|Group>, name: <a|b>}|>]`},
	{apiVersion: "apps/v1", kind: "Deployment", fields: `spec: {<replicas: <0|1|2>,|> <paused: false,||> <strategy: {<type: Recreate|>},||> ` + workload + `}`,
		risky: `spec: {<selector: {matchLabels: {app: b}}|replicas: <-1|'2'>|replica: 2>}`, status: `{replicas: 2, <readyReplicas: <0|1|2>,|> ` + conditions + `}`},
	{apiVersion: "apps/v1", kind: "DaemonSet", fields: `spec: {<minReadySeconds: <0|5>,|> ` + workload + `}`},
	{apiVersion: "networking.k8s.io/v1", kind: "NetworkPolicy", fields: `spec: {podSelector: {<matchLabels: {app: a}|>}, <policyTypes: [Ingress, <Egress|>],|>
		<ingress: [<{},|> <{from: [{<podSelector|namespaceSelector>: {}}], <ports: [{port: <80|web>}]|>}|>]|>}`},
	{apiVersion: custom, kind: "Gadget", fields: `spec: {size: <0|1|3>, <mode: <fast|safe>,|> <id: <a|b>,|> <paused: <true|false>,|> <note: <text|''|null>,|> <memory: <1Gi|1024Mi|2>,|>
		<tags: [<a,|> <b|>],|> <parts: [<{name: one, <count: <0|2>|>},|> <{name: two, <count: 1|>}|>],|> <extra: {<a: <1|null|{}|[]>|>}|>}`,
		risky: `spec: {<size: <-1|'1'|9>|mode: slow|tags: [a, a]|sise: 1|parts: [{count: 1}]>}`, status: `{<phase: <Ready|Failed>,|> ` + conditions + `}`},
	{apiVersion: custom, kind: "Blob", status: `{<phase: <Ready|Failed>,|> <count: <0|1>,|> ` + conditions + `}`},
	{apiVersion: custom, kind: "Blob"},
	{apiVersion: custom, kind: "Blob"},
	{apiVersion: custom, kind: "Note", status: `{phase: <Ready|Failed>, <count: <0|1>|>}`},
}

// Definitions are the CRDs of the custom kinds. A Gadget has a schema with defaults and rules, a Blob has none,
// and a Note has no status subresource either.
const Definitions = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.cases.example.com}
spec:
  group: cases.example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [size]
              x-kubernetes-validations: [{rule: self.size < 9, message: is too large}]
              properties:
                size: {type: integer, minimum: 0}
                mode: {type: string, enum: [fast, safe], default: safe}
                id: {type: string, maxLength: 8, x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]}
                paused: {type: boolean}
                note: {type: string, nullable: true}
                memory: {x-kubernetes-int-or-string: true}
                tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                parts:
                  type: array
                  items: {type: object, required: [name], properties: {name: {type: string}, count: {type: integer, default: 1}}}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
            status:
              type: object
              properties:
                phase: {type: string}
                conditions: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: blobs.cases.example.com}
spec:
  group: cases.example.com
  scope: Namespaced
  names: {kind: Blob, plural: blobs}
  versions:
    - {name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: notes.cases.example.com}
spec:
  group: cases.example.com
  scope: Namespaced
  names: {kind: Note, plural: notes}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`
