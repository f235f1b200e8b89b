package operatorpolicy

import (
	"cmp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// finding is the outcome of one check: a condition, and the objects behind it, which are of one kind.
type finding struct {
	api.Condition
	related []api.RelatedObject
}

// The reasons of related objects that several checks give.
const (
	foundAsExpected  = "Resource found as expected"
	notFound         = "Resource not found but should exist"
	absentAsExpected = "Resource not found as expected"
	foundDifferent   = "Resource found but does not match"
	foundAndIgnored  = "Resource found but will not be handled in mustnothave mode"
)

// inapplicable is the state of a related object that stands for there being none.
const inapplicable api.State = "Inapplicable"

// none is the name of such an object, and of one whose name is yet to be generated.
const none = "-"

// namespaceAbsent begins the one objection after which the checks go on as for a valid spec.
const namespaceAbsent = "the operator namespace"

// statusFor returns the status that a condition has when it is well, or when it is not.
func statusFor(conditionType string, well bool) string {
	if conditionType == api.CatalogSourcesUnhealthy {
		return api.StatusOf(!well)
	}
	return api.StatusOf(well)
}

// conditionOf returns the type of the condition about a kind.
func conditionOf(kind string) string {
	if kind == api.CatalogSource.Name {
		return api.CatalogSourcesUnhealthy
	}
	return kind + "Compliant"
}

func says(conditionType string, well bool, reason, message string) finding {
	return finding{Condition: api.Condition{Type: conditionType, Status: statusFor(conditionType, well), Reason: reason, Message: message}}
}

// about adds related objects, which need not exist.
func (f finding) about(state api.State, reason string, objects ...*kube.Object) finding {
	for _, o := range objects {
		r := api.RelatedObject{Compliant: state, Reason: reason, Properties: api.RelatedProperties{UID: string(o.UID)}}
		r.Object.APIVersion, r.Object.Kind = o.APIVersion, o.Kind
		r.Object.Metadata.Namespace, r.Object.Metadata.Name = o.Namespace, cmp.Or(o.Name, none)
		f.related = append(f.related, r)
	}
	return f
}

// named strips an object to its name and whether it is going, for the reasons that give no UID.
func named(o *kube.Object) *kube.Object {
	bare := &kube.Object{APIVersion: o.APIVersion, Kind: o.Kind}
	bare.Namespace, bare.Name = o.Namespace, o.Name
	bare.DeletionTimestamp = o.DeletionTimestamp
	return bare
}

func stateOf(well bool) api.State {
	if well {
		return api.Compliant
	}
	return api.NonCompliant
}

func invalid(message string) finding {
	return says(api.ValidPolicySpec, false, api.InvalidPolicySpec, message)
}

func undetermined(kind *kube.Kind) finding {
	f := says(conditionOf(kind.Name), false, api.InvalidPolicySpec, "the status of the "+kind.Name+" could not be determined because the policy is invalid")
	f.Status = api.Unknown
	return f
}

// the begins a finding of the usual form, whose reason and message both begin with the kind.
func the(kind string, well bool, reason, predicate string) finding {
	return says(conditionOf(kind), well, kind+reason, "the "+kind+" "+predicate)
}

func missing(kind string) finding {
	return the(kind, false, "Missing", "required by the policy was not found")
}

func created(o *kube.Object) finding {
	f := the(o.Kind, true, "Created", "required by the policy was created").about(api.Compliant, "K8s creation success", o)
	f.related[0].Properties.CreatedByPolicy = true
	return f
}

func matches(o *kube.Object) finding {
	return the(o.Kind, true, "Matches", "matches what is required by the policy").about(api.Compliant, foundAsExpected, o)
}

func differs(o *kube.Object) finding {
	return the(o.Kind, false, "Mismatch", "found on the cluster does not match the policy").about(api.NonCompliant, foundDifferent, o)
}

func unenforceable(o *kube.Object) finding {
	f := differs(o)
	f.Message += " and can't be enforced"
	return f
}

func updated(o *kube.Object) finding {
	return the(o.Kind, true, "Updated", "was updated to match the policy").about(api.Compliant, "K8s update success", o)
}

func notPresent(o *kube.Object) finding {
	return the(o.Kind, true, "NotPresent", "is not present").about(api.Compliant, absentAsExpected, o)
}

func notApplicable(kind *kube.Kind) finding {
	return says(conditionOf(kind.Name), true, kind.Name+"NotApplicable", "MustNotHave policies ignore kind "+kind.Name)
}
