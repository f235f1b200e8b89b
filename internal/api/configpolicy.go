package api

import (
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// ConfigSpec is the spec of a ConfigurationPolicy.
type ConfigSpec struct {
	RemediationAction   string            `json:"remediationAction,omitempty"`
	PruneObjectBehavior string            `json:"pruneObjectBehavior,omitempty"`
	NamespaceSelector   NamespaceSelector `json:"namespaceSelector,omitzero"`
	EvaluationInterval  ByState           `json:"evaluationInterval,omitzero"`
	CustomMessage       ByState           `json:"customMessage,omitzero"`
	Templates           []ObjectTemplate  `json:"object-templates,omitempty"`
	Raw                 string            `json:"object-templates-raw,omitempty"`
}

var configShape = kube.Shape{
	"customMessage": {"compliant": nil, "noncompliant": nil}, "evaluationInterval": {"compliant": nil, "noncompliant": nil},
	"namespaceSelector": {"exclude": nil, "include": nil, "matchExpressions": nil, "matchLabels": nil, "terminatingInclusion": nil},
	"object-templates[]": {
		"complianceType": nil, "metadataComplianceType": nil, "objectDefinition": nil, "objectSelector": nil, "recordDiff": nil, "recreateOption": nil,
	},
	"object-templates-raw": nil, "pruneObjectBehavior": nil, "remediationAction": nil, "severity": nil,
}

// Values of pruneObjectBehavior, recreateOption and terminatingInclusion. Users write them in any letter case.
const (
	DeleteAll       = "DeleteAll"
	DeleteIfCreated = "DeleteIfCreated"
	IfRequired      = "IfRequired"
	Always          = "Always"
	Drop            = "Drop"
)

// ByState is a setting that has one value for Compliant and one for every other state.
type ByState struct {
	Compliant    string `json:"compliant,omitempty"`
	NonCompliant string `json:"noncompliant,omitempty"`
}

// For returns the value for a state.
func (b ByState) For(state State) string {
	if state == Compliant {
		return b.Compliant
	}
	return b.NonCompliant
}

// Interval returns an evaluation interval, or zero for "never", "watch" and none.
func (b ByState) Interval(state State) time.Duration {
	interval, _ := time.ParseDuration(b.For(state))
	return max(0, interval)
}

// NamespaceSelector picks the namespaces of objects that name none.
type NamespaceSelector struct {
	Include          []string                          `json:"include,omitempty"`
	Exclude          []string                          `json:"exclude,omitempty"`
	MatchLabels      map[string]string                 `json:"matchLabels,omitempty"`
	MatchExpressions []metav1.LabelSelectorRequirement `json:"matchExpressions,omitempty"`
	// TerminatingInclusion is Drop to leave out the namespaces that are being deleted.
	TerminatingInclusion string `json:"terminatingInclusion,omitempty"`
}

// Empty reports whether the selector selects nothing, whatever the cluster holds.
func (s NamespaceSelector) Empty() bool {
	return len(s.Include) == 0 && s.MatchLabels == nil && s.MatchExpressions == nil
}

// ComplianceType says how a definition is compared. Users write it in any letter case.
type ComplianceType string

// The compliance types.
const (
	MustHave     ComplianceType = "musthave"
	MustOnlyHave ComplianceType = "mustonlyhave"
	MustNotHave  ComplianceType = "mustnothave"
)

// Is compares without regard to case.
func (t ComplianceType) Is(other ComplianceType) bool {
	return strings.EqualFold(string(t), string(other))
}

// ObjectTemplate is one object that a ConfigurationPolicy wants, or forbids.
type ObjectTemplate struct {
	ComplianceType         ComplianceType        `json:"complianceType"`
	MetadataComplianceType ComplianceType        `json:"metadataComplianceType,omitempty"`
	RecreateOption         string                `json:"recreateOption,omitempty"`
	ObjectSelector         *metav1.LabelSelector `json:"objectSelector,omitempty"`
	Definition             *kube.Part            `json:"objectDefinition"`
	// Implied: the template does not spell the object out, but has the fields from which its controller makes it.
	Implied bool `json:"-"`
}

// ConfigStatus is the status of a ConfigurationPolicy.
type ConfigStatus struct {
	Compliant               State            `json:"compliant,omitempty"`
	LastEvaluated           clock.Time       `json:"lastEvaluated,omitempty"`
	LastEvaluatedGeneration int64            `json:"lastEvaluatedGeneration,omitempty"`
	Details                 []TemplateStatus `json:"compliancyDetails,omitempty"`
	RelatedObjects          []RelatedObject  `json:"relatedObjects,omitempty"`
}

// TemplateStatus is the outcome of one object template.
type TemplateStatus struct {
	Compliant  State      `json:"Compliant,omitempty"`
	Conditions Conditions `json:"conditions,omitempty"`
}

// RelatedObject is an object that an evaluation looked at.
type RelatedObject struct {
	Object     RelatedRef        `json:"object"`
	Compliant  State             `json:"compliant,omitempty"`
	Reason     string            `json:"reason,omitempty"`
	Properties RelatedProperties `json:"properties,omitzero"`
}

// RelatedRef names a related object; the name is "-" where a nameless template found none.
type RelatedRef struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace,omitempty"`
	} `json:"metadata"`
}

// Key returns the object's namespace and name.
func (r RelatedRef) Key() kube.Key {
	return kube.Key{Namespace: r.Metadata.Namespace, Name: r.Metadata.Name}
}

// RelatedProperties is what pruning needs to know.
type RelatedProperties struct {
	CreatedByPolicy bool   `json:"createdByPolicy"`
	UID             string `json:"uid,omitempty"`
}

func configWants(part *kube.Part) (objects []ObjectTemplate, raw string) {
	spec := kube.As[ConfigSpec](part)
	return spec.Templates, spec.Raw
}

func configPieces(part *kube.Part) []*kube.Part {
	spec := kube.As[ConfigSpec](part)
	pieces := []*kube.Part{kube.OfTree(spec.Raw)}
	for _, t := range spec.Templates {
		pieces = append(pieces, t.Definition)
	}
	return pieces
}

func configGeneration(status *kube.Part) int64 {
	return kube.As[ConfigStatus](status).LastEvaluatedGeneration
}

func configInterval(part *kube.Part) time.Duration {
	intervals := kube.As[ConfigSpec](part).EvaluationInterval
	return max(intervals.Interval(Compliant), intervals.Interval(NonCompliant))
}

func configStatus(part *kube.Part) (State, []RelatedObject) {
	status := kube.As[ConfigStatus](part)
	return status.Compliant, status.RelatedObjects
}
