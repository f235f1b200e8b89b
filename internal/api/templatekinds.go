package api

import (
	"slices"
	"time"

	"github.com/snosim/snosim/internal/kube"
)

// TemplateKind is a kind that a Policy can hold and that snosim has a controller for.
// The loader, the framework add-on, TALM, the observer and the judge know it only by this row.
type TemplateKind struct {
	*kube.Kind
	// Controller names the SNO's agent that evaluates and enforces it, and whose Explain compares a cluster with it.
	Controller string
	// Wants returns the objects that a spec asks for, and any that it gives as one raw template.
	Wants func(spec *kube.Part) (objects []ObjectTemplate, raw string)
	// Pieces returns the parts of a spec whose Go templates the SNO resolves, each by itself. Some may be nil.
	Pieces func(spec *kube.Part) []*kube.Part
	// Interval returns the longest time between two evaluations, or zero if it follows changes.
	Interval func(spec *kube.Part) time.Duration
	// Check returns what the real CRD would refuse in a spec, beside unknown fields.
	Check func(spec *kube.Part) []Objection
	// Status returns the state, and the objects that it rests on.
	Status func(status *kube.Part) (State, []RelatedObject)
	// Generation returns that of the spec which a status is about, or zero if it does not say.
	Generation func(status *kube.Part) int64
}

// TemplateKinds lists them. A template of any other kind reports only if an operator rule gives it a status.
var TemplateKinds = []TemplateKind{
	{
		Kind: ConfigurationPolicy, Controller: "config-policy", Wants: configWants, Pieces: configPieces,
		Interval: configInterval, Check: checkConfig, Status: configStatus, Generation: configGeneration,
	},
	{
		Kind: OperatorPolicy, Controller: "config-policy", Wants: operatorPolicyWants, Pieces: operatorPolicyPieces,
		Interval: followsChanges, Check: checkOperatorPolicy, Status: operatorPolicyStatus, Generation: operatorPolicyGeneration,
	},
}

// TemplateKindOf returns the row of a kind's name, or nil.
func TemplateKindOf(name string) *TemplateKind {
	for i := range TemplateKinds {
		if TemplateKinds[i].Name == name {
			return &TemplateKinds[i]
		}
	}
	return nil
}

// KindsOfTemplates returns the kind of each row.
func KindsOfTemplates() (kinds []*kube.Kind) {
	for _, row := range TemplateKinds {
		kinds = append(kinds, row.Kind)
	}
	return kinds
}

// EvaluationLags reports whether a template's status is about an earlier spec. It is false where the status does not say.
func EvaluationLags(template *kube.Object) bool {
	row := TemplateKindOf(template.Kind)
	if row == nil {
		return false
	}
	evaluated := row.Generation(template.Status)
	return evaluated != 0 && evaluated != template.Generation
}

// KnownTemplate is a Policy's template with the row of its kind.
type KnownTemplate struct {
	*kube.Object
	Row *TemplateKind
	// Definition is the template as the Policy holds it.
	Definition *kube.Part
}

// KnownTemplates returns those of a Policy's templates whose kind has a row.
func KnownTemplates(policy *kube.Object) []KnownTemplate {
	return kube.Memo(policy.Spec, func() (known []KnownTemplate) {
		for _, template := range kube.As[PolicySpec](policy.Spec).Templates {
			o, err := template.Object()
			if err == nil && TemplateKindOf(o.Kind) != nil {
				known = append(known, KnownTemplate{o, TemplateKindOf(o.Kind), template.Definition})
			}
		}
		return known
	})
}

// byParent is for the one kind of which a cluster may have hundreds.
var byParent = kube.LabelIndex(ConfigurationPolicy, ParentPolicyLabel)

// TemplatesOf returns the objects of a kind that a Policy has made in a namespace, or with "" anywhere.
func TemplatesOf(sno kube.Reader, kind *kube.Kind, namespace, policy string) []*kube.Object {
	isOther := func(o *kube.Object) bool {
		return o.Labels[ParentPolicyLabel] != policy || namespace != "" && o.Namespace != namespace
	}
	if kind.Is(byParent.Kind) {
		return slices.DeleteFunc(sno.Find(byParent, policy), isOther)
	}
	return slices.DeleteFunc(sno.List(kind, namespace), isOther)
}
