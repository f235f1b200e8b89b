package fakecluster

import (
	"net/http"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/core"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/clusterinstance"
	"github.com/snosim/snosim/internal/kube"
)

// admit prunes and defaults o in place, and validates it. old is nil for a creation.
func (c *Cluster) admit(r kube.Request, o, old *kube.Object) (warnings []string, err error) {
	if c.Admission == nil || r.Verb != kube.Create && r.Verb != kube.Update {
		return c.admitAsServer(r, o, old)
	}
	pruned, err := c.Admission.Decode(r, o, old)
	if err != nil {
		return nil, err
	}
	if warnings, err = c.admitAsServer(r, o, old); err != nil {
		return nil, err
	}
	return slices.Concat(pruned, warnings), c.Admission.Validate(r, o)
}

func (c *Cluster) admitAsServer(r kube.Request, o, old *kube.Object) (warnings []string, err error) {
	var unknown []string
	var problems field.ErrorList
	switch {
	case r.Kind.Is(api.Event) && old == nil && kube.Typed[api.EventFields](o.Rest):
		problems = append(validateMetadata(r.Kind, o, nil), validateEvent(o)...)
	case r.Kind.Is(api.Lease) && kube.Typed[api.LeaseSpec](o.Spec):
		problems = validateMetadata(r.Kind, o, old) // its two fields have no rules of their own
	case r.Kind.Is(api.CRD):
		unknown, problems = admitDefinition(o)
		problems = append(problems, validateMetadata(r.Kind, o, old)...)
	case r.Kind.Builtin && old != nil && o.Spec == old.Spec && o.Status == old.Status && o.Rest == old.Rest && !readsMetadata(r.Kind):
		problems = validateMetadata(r.Kind, o, old) // the rest has passed before
	case r.Kind.Builtin:
		c.Precedents.follow(r, o, old, func() bool {
			unknown, err = c.admitBuiltin(r, o, old)
			return unknown == nil && err == nil
		})
	case r.Kind.Definition != nil:
		unknown, problems = c.admitCustom(r, o, old, validateMetadata(r.Kind, o, old))
	case r.Kind.Is(api.GroupUpgrade):
		unknown, problems = pruneListed(r.Kind, o, old), append(validateMetadata(r.Kind, o, old), api.CheckGroupUpgrade(old, o)...)
	default:
		unknown, problems = pruneListed(r.Kind, o, old), validateMetadata(r.Kind, o, old)
	}
	switch {
	case err != nil:
		return nil, err
	case r.Strict && len(unknown) > 0:
		return nil, kube.NotStrict(o, unknown)
	case len(problems) > 0:
		return nil, apierrors.NewInvalid(r.Kind.ID.Value(), o.Name, problems)
	case o.Exceeds(api.MaxObjectBytes):
		return nil, statusError(http.StatusInternalServerError, metav1.StatusReasonUnknown, "etcdserver: request is too large")
	}
	if (r.Kind.Is(api.ClusterInstance) || r.Kind.Is(api.BareMetalHost)) && !c.NoSiteWebhook {
		if objection := clusterinstance.Admit(old, o); objection != "" {
			return nil, statusError(http.StatusForbidden, metav1.StatusReasonForbidden, objection)
		}
	}
	return unknown, nil
}

// readsMetadata reports whether a kind's own rules set labels or annotations, or count changes to them.
func readsMetadata(kind *kube.Kind) bool { return kind.Is(api.Namespace) || kind.Group == "apps" }

// validateEvent spares the commonest creation its round trip through JSON.
func validateEvent(o *kube.Object) field.ErrorList {
	fields := kube.As[api.EventFields](o.Rest)
	if fields.EventTime == 0 && fields.InvolvedObject.Namespace == o.Namespace && ordinaryLabel(o.Namespace) {
		return nil // nothing else is asked of an Event without that time
	}
	event := &core.Event{
		ObjectMeta: o.ObjectMeta, Reason: fields.Reason, Message: fields.Message, Type: fields.Type, Action: fields.Action,
		ReportingController: fields.ReportingComponent, ReportingInstance: fields.ReportingInstance,
		InvolvedObject: core.ObjectReference{
			Kind: fields.InvolvedObject.Kind, Namespace: fields.InvolvedObject.Namespace, Name: fields.InvolvedObject.Name,
		},
	}
	if fields.EventTime != 0 {
		event.EventTime = metav1.NewMicroTime(clock.Time(fields.EventTime).UTC())
	}
	return corevalidation.ValidateEventCreate(event, corev1.SchemeGroupVersion)
}

// pruneListed does for the project's own kinds what the server does with their small CRDs.
func pruneListed(kind *kube.Kind, o, old *kube.Object) (unknown []string) {
	if (old == nil || o.Rest != old.Rest) && o.Rest != nil && kind.Fields != nil && !kube.Typed[api.Binding](o.Rest) {
		shape := kube.Shape{}
		for _, field := range kind.Fields {
			shape[field] = nil
		}
		rest := prune(o.Rest, shape, "")
		o.Rest, unknown = rest.part, rest.unknown
		if len(o.Rest.Map()) == 0 {
			o.Rest = nil
		}
	}
	if (old == nil || o.Spec != old.Spec) && o.Spec != nil && kind.SpecShape != nil {
		spec := prune(o.Spec, kind.SpecShape, "spec")
		o.Spec, unknown = spec.part, slices.Concat(unknown, spec.unknown)
	}
	return unknown
}

func prune(part *kube.Part, shape kube.Shape, path string) pruned {
	return kube.Memo(part, func() pruned {
		tree, unknown := shape.Prune(part.Tree(), path)
		result := pruned{part: part}
		for _, field := range unknown {
			result.part, result.unknown = kube.OfTree(tree), append(result.unknown, kube.UnknownField(strings.TrimPrefix(field.Path, ".")))
		}
		return result
	})
}

type pruned struct {
	part    *kube.Part
	unknown []string
}
