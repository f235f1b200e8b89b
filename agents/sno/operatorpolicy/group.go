package operatorpolicy

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// checkGroup reports whether the namespace now has the OperatorGroup that a new Subscription needs.
func (p *pass) checkGroup() (isRight bool, err error) {
	want := p.want.group
	if want == nil {
		p.note(undetermined(api.OperatorGroup))
		return false, nil
	}
	groups := p.list(api.OperatorGroup, want.Namespace)
	switch {
	case len(groups) > 1:
		p.note(says(api.OperatorGroupCompliant, false, api.TooManyOperatorGroups, "there is more than one OperatorGroup in the namespace").
			about(api.NonCompliant, "There is more than one OperatorGroup in this namespace", groups...))
		return false, nil
	case p.forbids:
		return false, p.forbidGroup(groups)
	case len(groups) == 0:
		stored, err := p.mend(absent(want), kube.Create, want)
		return stored != nil, err
	}
	return p.requireGroup(groups[0])
}

// isOwnGroup reports whether a group is the one that the policy names, or one that it could have generated.
func (p *pass) isOwnGroup(live *kube.Object) bool {
	want := p.want.group
	return live.Name == want.Name || want.Name == "" && live.GenerateName == want.GenerateName
}

func (p *pass) requireGroup(live *kube.Object) (isRight bool, err error) {
	switch {
	case p.isOwnGroup(live):
	case p.spec.OperatorGroup == nil:
		p.note(says(api.OperatorGroupCompliant, true, "PreexistingOperatorGroupFound",
			"the policy does not specify an OperatorGroup but one already exists in the namespace - assuming that OperatorGroup is correct").
			about(api.Compliant, foundAsExpected, live))
		return true, nil
	default: // a second group would break every operator there, so this is never mended
		p.note(differs(live).about(api.NonCompliant, notFound, p.want.group))
		return false, nil
	}
	c, err := p.compare(p.want.group, live)
	if err != nil {
		return false, err
	}
	if !c.differs {
		p.note(matches(live))
		return true, nil
	}
	stored, err := p.update(c)
	return stored != nil, err
}

// forbidGroup is given the namespace's one group, or none.
func (p *pass) forbidGroup(groups []*kube.Object) error {
	switch {
	case len(groups) == 0:
		p.note(notPresent(p.want.group))
	case p.spec.RemovalBehavior.OperatorGroups == api.RemovalKeep || p.sharesNamespace():
		p.note(kept(groups))
	case !p.isOwnGroup(groups[0]):
		p.note(notPresent(p.want.group))
	case len(groups[0].OwnerReferences) > 0:
		p.note(kept([]*kube.Object{named(groups[0])}))
	default:
		return p.remove([]*kube.Object{named(groups[0])})
	}
	return nil
}

func (p *pass) sharesNamespace() bool {
	own := p.want.subscription
	return slices.ContainsFunc(p.list(api.Subscription, own.Namespace), func(o *kube.Object) bool { return o.Name != own.Name })
}
