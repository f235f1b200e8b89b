package operatorpolicy

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const foundForbidden = "Resource found but should not exist"

// Each function here takes some objects of one kind.

func kept(objects []*kube.Object) finding {
	kind := objects[0].Kind
	return says(conditionOf(kind), true, kind+"Kept", "the policy specifies to keep the "+kind).
		about("", "The "+kind+" is attached to a mustnothave policy, but does not need to be removed", objects...)
}

// theObjects is the for a removal. Only CSVs are named, and take the plural.
func theObjects(objects []*kube.Object, well bool, reason, singular, plural string) finding {
	kind := objects[0].Kind
	f := the(kind, well, reason, singular)
	switch {
	case kind != api.CSV.Name:
	case len(objects) == 1:
		f.Message = "the " + kind + " (" + namesOf(objects) + ") " + singular
	default:
		f.Message = "the " + kind + "s (" + namesOf(objects) + ") " + plural
	}
	return f
}

// remove notes objects that must not exist and, under enforce, deletes them.
func (p *pass) remove(objects []*kube.Object) error {
	present := theObjects(objects, false, "Present", "is present", "are present").about(api.NonCompliant, foundForbidden, objects...)
	// An object that lingers is not reported as present first, or each pass would be news.
	lingers := p.enforced && slices.ContainsFunc(objects, (*kube.Object).Deleting)
	outcome := theObjects(objects, false, "Deleting", "has a deletion timestamp", "have a deletion timestamp")
	isNews := false
	if !lingers {
		isNews = p.note(present)
		outcome = theObjects(objects, true, "Deleted", "was deleted", "were deleted")
	}
	if !p.acts() && !lingers {
		return nil
	}
	for _, o := range objects {
		if o.Deleting() {
			outcome = outcome.about(api.NonCompliant, "The object is being deleted but has not been removed yet", named(o))
			continue
		}
		if !p.acts() {
			continue
		}
		if _, err := p.write(kube.Delete, o); err != nil {
			return err
		}
		outcome = outcome.about(api.Compliant, "K8s deletion success", named(o))
	}
	if isNews {
		p.announce()
	}
	p.note(outcome)
	return nil
}
