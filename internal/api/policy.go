package api

import (
	"errors"
	"strings"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// Names that the policy stack gives its labels, annotations and objects.
const (
	PolicyGroup           = "policy.open-cluster-management.io"
	RootPolicyLabel       = PolicyGroup + "/root-policy"
	ClusterNameLabel      = PolicyGroup + "/cluster-name"
	ClusterNamespaceLabel = PolicyGroup + "/cluster-namespace"
	ParentPolicyLabel     = PolicyGroup + "/policy"
	HubTemplatesError     = PolicyGroup + "/hub-templates-error"
	DisableTemplates      = PolicyGroup + "/disable-templates"
	EncryptionIV          = PolicyGroup + "/encryption-iv"
	EncryptionKeySecret   = "policy-encryption-key"
)

// State is a policy's compliance. The empty State is a policy that has not reported.
type State string

// The states.
const (
	Compliant    State = "Compliant"
	NonCompliant State = "NonCompliant"
	Pending      State = "Pending"
)

// StateOfMessage reads the state from the start of a compliance message.
func StateOfMessage(message string) State {
	for _, state := range [...]State{Compliant, Pending} {
		if len(message) >= len(state) && strings.EqualFold(message[:len(state)], string(state)) {
			return state
		}
	}
	return NonCompliant
}

// Worse combines states as a policy does those of its parts: NonCompliant, then Pending, then blank.
func Worse(a, b State) State {
	for _, state := range [...]State{NonCompliant, Pending, ""} {
		if a == state || b == state {
			return state
		}
	}
	return Compliant
}

// Enforces reports whether a remediationAction is "enforce".
func Enforces(action string) bool { return strings.EqualFold(action, "enforce") }

// PolicySpec is the spec of a root Policy, a replica or an SNO's copy.
type PolicySpec struct {
	Disabled           bool                `json:"disabled"`
	RemediationAction  string              `json:"remediationAction,omitempty"`
	CopyPolicyMetadata *bool               `json:"copyPolicyMetadata,omitempty"`
	Dependencies       []Dependency        `json:"dependencies,omitempty"`
	HubTemplateOptions *HubTemplateOptions `json:"hubTemplateOptions,omitempty"`
	Templates          []PolicyTemplate    `json:"policy-templates"`
}

// HubTemplateOptions lifts the limits on hub lookups.
type HubTemplateOptions struct {
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
}

// PolicyTemplate is one object that a Policy puts on a cluster.
type PolicyTemplate struct {
	Definition        *kube.Part   `json:"objectDefinition"`
	ExtraDependencies []Dependency `json:"extraDependencies,omitempty"`
	IgnorePending     bool         `json:"ignorePending,omitempty"`
}

// Object returns the template's definition, which every cluster shares.
func (t PolicyTemplate) Object() (*kube.Object, error) {
	o, err := kube.ObjectOf(t.Definition)
	if err == nil && o.Kind == "" {
		return nil, errors.New("Object 'Kind' is missing") // Kubernetes' own words
	}
	return o, err
}

// Dependency holds a template back until another object has a state.
type Dependency struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Namespace  string `json:"namespace,omitempty"`
	Compliance State  `json:"compliance"`
}

// PolicyStatus is the status of a replica or an SNO's copy.
type PolicyStatus struct {
	Compliant State             `json:"compliant,omitempty"`
	Details   []TemplateDetails `json:"details,omitempty"`
}

// TemplateDetails is what one template has reported, newest first.
type TemplateDetails struct {
	Meta      Ref            `json:"templateMeta"`
	Compliant State          `json:"compliant,omitempty"`
	History   []HistoryEntry `json:"history,omitempty"`
}

// HistoryEntry is one compliance message.
type HistoryEntry struct {
	EventName     string     `json:"eventName,omitempty"`
	LastTimestamp clock.Time `json:"lastTimestamp"`
	Message       string     `json:"message"`
}

// StateOf returns the status.compliant of a replica, a copy or a template; blank if there is no object.
func StateOf(o *kube.Object) State {
	switch {
	case o == nil || o.Status == nil:
		return ""
	case o.Kind == Policy.Name:
		return kube.As[PolicyStatus](o.Status).Compliant
	}
	if row := TemplateKindOf(o.Kind); row != nil {
		state, _ := row.Status(o.Status)
		return state
	}
	return State(kube.Text(o.Status.Tree(), "compliant"))
}

// IsReplica tells a replica from a root Policy.
func IsReplica(policy *kube.Object) bool { return policy.Labels[RootPolicyLabel] != "" }

// ReplicaName returns the name that a root's replicas have.
func ReplicaName(root kube.Key) string { return root.Namespace + "." + root.Name }

// RootOf returns the root that a replica's name stands for.
func RootOf(replica string) kube.Key {
	namespace, name, _ := strings.Cut(replica, ".")
	return kube.Key{Namespace: namespace, Name: name}
}

// PolicySetSpec lists the policies that binding the set binds.
type PolicySetSpec struct {
	Policies []string `json:"policies"`
}

// PolicySetStatus sums up a set's members.
type PolicySetStatus struct {
	Compliant     State  `json:"compliant,omitempty"`
	StatusMessage string `json:"statusMessage,omitempty"`
}

// Binding holds the top-level fields of a PlacementBinding.
type Binding struct {
	PlacementRef Ref              `json:"placementRef"`
	Subjects     []Ref            `json:"subjects"`
	Overrides    BindingOverrides `json:"bindingOverrides,omitzero"`
	SubFilter    string           `json:"subFilter,omitempty"`
}

// BindingOverrides turns bound replicas to enforce.
type BindingOverrides struct {
	RemediationAction string `json:"remediationAction,omitempty"`
}

// CheckPolicy is the policy webhook's check of a new root Policy. It returns "" or the objection.
func CheckPolicy(policy *kube.Object) string {
	const denied = `admission webhook "policy.open-cluster-management.io.webhook" denied the request: `
	if IsReplica(policy) {
		return ""
	}
	if len(policy.Namespace)+len(policy.Name) > 62 {
		return denied + "the combined length of the policy namespace and name cannot exceed 62 characters"
	}
	spec := kube.As[PolicySpec](policy.Spec)
	for _, template := range spec.Templates {
		definition := template.Definition.Tree()
		if spec.RemediationAction == "" && kube.Text(definition, "kind") == ConfigurationPolicy.Name &&
			kube.Text(definition, "spec", "remediationAction") == "" {
			return denied + "RemediationAction field of the policy and policy template cannot both be unset"
		}
	}
	return ""
}
