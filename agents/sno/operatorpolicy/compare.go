package operatorpolicy

import (
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/agent/musthave"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// comparison is how a live object stands to the wanted one.
type comparison struct {
	// merged is what enforce would write.
	merged *kube.Object
	// forbidden: it differs, and the server would not take the change.
	differs, forbidden bool
}

// wantedSpec returns the fields that count. A policy cannot give the approval, so one that informs takes any.
func (p *pass) wantedSpec(want *kube.Object) map[string]any {
	if p.enforced {
		return want.Spec.Map()
	}
	return kube.Without(want.Spec.Map(), "installPlanApproval")
}

// isExact reports whether a wanted field must match as a whole, and is replaced as a whole.
func isExact(field string, wanted any) bool {
	given := len(kube.Map(wanted)) > 0 || len(kube.List(wanted)) > 0
	return given && (field == "targetNamespaces" || field == "selector" || field == "config")
}

// sameExactly compares such a field. The order of target namespaces counts, and that of other lists does not.
func sameExactly(wanted, live any) bool {
	if kube.Map(wanted) == nil {
		return kube.SameTree(wanted, live)
	}
	return new(musthave.Comparer).Equivalent(wanted, live, false)
}

// mergeSpecs returns the live spec as enforce would leave it, whether an exact field was replaced, and whether another changed.
func mergeSpecs(wanted, live map[string]any) (merged any, replaced, changed bool) {
	live = kube.Copy(live)
	for field, value := range wanted {
		if isExact(field, value) && !sameExactly(value, live[field]) {
			live[field], replaced = value, true
		}
	}
	comparer := new(musthave.Comparer)
	if comparer.Covers(wanted, live, false) {
		return live, replaced, false
	}
	merged, _ = comparer.Merge(wanted, live)
	return merged, replaced, true
}

// compare has the server confirm a difference with a dry run.
func (p *pass) compare(want, live *kube.Object) (comparison, error) {
	spec, replaced, changed := mergeSpecs(p.wantedSpec(want), live.Spec.Map())
	if !replaced && !changed {
		return comparison{merged: live}, nil
	}
	c := comparison{merged: live.WithSpec(kube.OfTree(spec)), differs: true}
	if !changed || p.reach == reading {
		return c, nil
	}
	answer, err := p.api.Do(kube.Request{Verb: kube.Update, Object: c.merged, DryRun: true})
	c.forbidden = apierrors.IsForbidden(err)
	if c.forbidden {
		return c, nil
	}
	if err != nil {
		return c, err
	}
	c.differs = replaced || !answer.Spec.Equal(live.Spec)
	return c, nil
}

// update notes an object that differs, and mends it where the policy and the server allow. It returns what it stored, or nil.
func (p *pass) update(c comparison) (*kube.Object, error) {
	if c.forbidden && p.enforced {
		p.note(unenforceable(c.merged))
		return nil, nil
	}
	return p.mend(differs(c.merged), kube.Update, c.merged)
}

func absent(want *kube.Object) finding {
	return missing(want.Kind).about(api.NonCompliant, notFound, want)
}
