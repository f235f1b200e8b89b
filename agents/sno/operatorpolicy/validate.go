package operatorpolicy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// wanted is what a spec comes to once its templates and defaults are filled in.
type wanted struct {
	subscription, group *kube.Object
	versions            []string
}

// validate builds what the policy wants, and notes whether its spec is valid. An invalid
// spec ends the pass only if it is for want of a PackageManifest, which no watch would announce.
func (p *pass) validate() error {
	objection := p.build()
	if objection == nil {
		objection = p.checkNamespace()
	}
	if objection == nil {
		objection = p.checkOverlap()
	}
	if objection == nil {
		p.note(says(api.ValidPolicySpec, true, "PolicyValidated", "the policy spec is valid"))
		return nil
	}
	p.note(invalid(objection.Error()))
	if errors.Is(objection, errNoPackage) {
		return objection
	}
	return nil
}

// build leaves the Subscription wanted even if the OperatorGroup is invalid, so one that exists is still enforced.
func (p *pass) build() (err error) {
	p.want.versions, err = p.resolveVersions()
	if err != nil {
		return fmt.Errorf("unable to create template resolver: %w", err)
	}
	fields, err := p.resolve(p.spec.Subscription, api.Subscription)
	if err != nil {
		return fmt.Errorf("could not build subscription: %w", err)
	}
	asked, err := readSubscription(fields.Map())
	if err != nil {
		return err
	}
	offer := p.findOffer(asked)
	if err = p.fillDefaults(&asked, offer); err != nil {
		return err
	}
	asked.Approval = api.ManualApproval
	if p.enforced && upgradesByItself(p.spec) && len(p.want.versions) == 0 {
		asked.Approval = "Automatic"
	}
	p.want.subscription = api.Subscription.New(asked.namespace, asked.Package).WithSpec(kube.OfTree(kube.Of(asked).Tree()))
	p.want.group, err = p.buildGroup(asked.namespace)
	if err != nil {
		return err
	}
	p.offer = offer
	return nil
}

func (p *pass) buildGroup(namespace string) (*kube.Object, error) {
	if p.spec.OperatorGroup == nil {
		group := api.OperatorGroup.New(namespace, "").WithSpec(kube.OfTree(map[string]any{}))
		group.GenerateName = namespace + "-"
		return group, nil
	}
	fields, err := p.resolve(p.spec.OperatorGroup, api.OperatorGroup)
	if err != nil {
		return nil, fmt.Errorf("could not build operator group: %w", err)
	}
	return readGroup(fields.Map(), namespace)
}

func upgradesByItself(spec *api.OperatorPolicySpec) bool { return spec.UpgradeApproval == "Automatic" }

// allows reports whether a policy with these versions takes a CSV. Its startingCSV counts as it is written.
func allows(spec *api.OperatorPolicySpec, versions []string, csv string) bool {
	return len(versions) == 0 || slices.Contains(versions, csv) || csv == kube.Text(spec.Subscription.Tree(), "startingCSV")
}

func (p *pass) checkNamespace() error {
	name := p.want.subscription.Namespace
	if p.get(api.Namespace, kube.Key{Name: name}) == nil && !p.forbids {
		return fmt.Errorf("%s ('%s') does not exist", namespaceAbsent, name)
	}
	return nil
}

// checkOverlap gives up all that the policy wants if another enforced one has the same Subscription.
func (p *pass) checkOverlap() error {
	_, label, _ := strings.Cut(api.ComponentLabel(p.want.subscription.Name, p.want.subscription.Namespace), "/")
	var names []string
	p.rivals = p.findRivals(label)
	if p.rivals != nil {
		for _, o := range append([]*kube.Object{p.policy}, p.rivals...) {
			names = append(names, o.Name+"."+o.Namespace)
		}
		slices.Sort(names)
	}
	p.news = p.news || p.status.Resolved != label || !slices.Equal(p.status.Overlapping, names)
	p.status.Resolved, p.status.Overlapping = label, names
	if names == nil {
		return nil
	}
	p.want, p.offer = wanted{}, nil
	return fmt.Errorf("the specified operator is managed by multiple enforced policies (%s)", strings.Join(names, ", "))
}

// findRivals sees only policies that carry both of the cluster's labels, as those made by template sync do.
func (p *pass) findRivals(label string) (rivals []*kube.Object) {
	if !p.enforced {
		return nil
	}
	for _, other := range p.api.List(api.OperatorPolicy, "") {
		sharesLabel := func(key string) bool {
			value, has := other.Labels[key]
			return has && value == p.policy.Labels[key]
		}
		sameCluster := sharesLabel(api.ClusterNameLabel) && sharesLabel(api.ClusterNamespaceLabel)
		sameOperator := kube.As[api.OperatorPolicyStatus](other.Status).Resolved == label
		enforces := api.Enforces(kube.As[api.OperatorPolicySpec](other.Spec).RemediationAction)
		if other.Key() != p.policy.Key() && sameCluster && sameOperator && enforces {
			rivals = append(rivals, other)
		}
	}
	return rivals
}
