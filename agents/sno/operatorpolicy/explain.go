package operatorpolicy

import (
	"cmp"
	"fmt"

	"github.com/snosim/snosim/internal/agent/musthave"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// explain compares a cluster with all its OperatorPolicies, without a request. It returns the mismatches by the name
// of the Policy that holds each. What no object shows is a mismatch in the OperatorPolicy's own condition.
func (s scope) explain(c *kube.Client, site *reconcile.Site) map[string][]history.Mismatch {
	mismatches := map[string][]history.Mismatch{}
	for _, policy := range c.List(api.OperatorPolicy, "") {
		if !s.covers(policy, site.Cluster) {
			continue
		}
		p := newPass(c, site, policy, reading)
		failure := p.run()
		if p.status.Compliant != api.Compliant {
			parent := parentOf(c, policy)
			mismatches[parent] = append(mismatches[parent], p.mismatches(failure)...)
		}
	}
	return mismatches
}

// parentOf returns the Policy that holds an OperatorPolicy or, failing that, one whose ConfigurationPolicy waits for it.
func parentOf(c kube.Reader, policy *kube.Object) string {
	if parent := policy.Labels[api.ParentPolicyLabel]; parent != "" {
		return parent
	}
	for _, config := range c.List(api.ConfigurationPolicy, "") {
		for _, r := range kube.As[api.ConfigStatus](config.Status).RelatedObjects {
			if r.Object.Kind == policy.Kind && r.Object.Key() == policy.Key() && r.Compliant == api.NonCompliant {
				return config.Labels[api.ParentPolicyLabel]
			}
		}
	}
	return ""
}

// mismatches returns those of the first stage at which something is wrong: the later ones follow from it.
func (p *pass) mismatches(failure error) []history.Mismatch {
	if p.objection() != "" {
		m := p.inCondition(api.ValidPolicySpec)
		if len(p.rivals) > 0 {
			m.Rival = parentOf(p.api, p.rivals[0])
		}
		return []history.Mismatch{m}
	}
	if groups := p.status.Conditions.Get(api.OperatorGroupCompliant); groups.Reason == api.TooManyOperatorGroups {
		return []history.Mismatch{p.inCondition(groups.Type)}
	}
	if p.forbids {
		return p.leftToEnforce(p.forbidden())
	}
	if found := p.unlikeObjects(); found != nil {
		return found
	}
	return p.unwell(failure)
}

func mismatchOf(problem history.Problem, o *kube.Object) history.Mismatch {
	return history.Mismatch{Problem: problem, APIVersion: o.APIVersion, Object: history.RefOf(o)}
}

func inField(o *kube.Object, field string, wanted, actual any) history.Mismatch {
	m := mismatchOf(history.Differs, o)
	m.Field, m.Wanted, m.Actual = field, show(wanted), show(actual)
	return m
}

func show(value any) string {
	if value == nil || value == "" {
		return history.Absent
	}
	return kube.Readable(value)
}

// inPolicy is about the policy itself. It leaves out the namespace, which is each cluster's own.
func (p *pass) inPolicy(field, wanted, actual string) history.Mismatch {
	m := mismatchOf(history.Differs, api.OperatorPolicy.New("", p.policy.Name))
	m.Field, m.Wanted, m.Actual = field, wanted, cmp.Or(actual, history.Absent)
	return m
}

func (p *pass) inCondition(conditionType string) history.Mismatch {
	c := p.status.Conditions.Get(conditionType)
	m := p.inPolicy(api.ConditionField(conditionType), "one that complies", c.Reason)
	m.Says = message.Brief(c.Message)
	return m
}

// leftToEnforce says, ahead of what enforce would mend, that the policy does not enforce.
func (p *pass) leftToEnforce(found []history.Mismatch) []history.Mismatch {
	if p.enforced || found == nil {
		return found
	}
	return append([]history.Mismatch{p.inPolicy("spec.remediationAction", "enforce", "inform")}, found...)
}

// forbidden lists the Subscription first, which says the most.
func (p *pass) forbidden() (found []history.Mismatch) {
	for _, kind := range [...]*kube.Kind{api.Subscription, api.CSV, api.OperatorGroup, api.CRD} {
		c := p.status.Conditions.Get(conditionOf(kind.Name))
		if isWell(c) {
			continue
		}
		if c.Reason == kind.Name+"Deleting" {
			return []history.Mismatch{p.inCondition(c.Type)}
		}
		for _, r := range p.relatedOf(kind.Name) {
			found = append(found, mismatchOf(history.Forbidden, kind.New(r.Object.Metadata.Namespace, r.Object.Metadata.Name)))
		}
	}
	return found
}

// unlikeObjects compares what enforce would write: the Subscription, and the OperatorGroup and Namespace that it needs.
func (p *pass) unlikeObjects() []history.Mismatch {
	if p.csv != nil && isCopy(p.csv) {
		return nil
	}
	subscription, group := p.want.subscription, p.want.group
	found := p.unlike(subscription, p.api.Get(api.Subscription, subscription.Key()))
	switch groups := p.api.List(api.OperatorGroup, group.Namespace); {
	case len(groups) == 0:
		found = append(found, p.unlike(group, nil)...)
	case p.isOwnGroup(groups[0]):
		found = append(found, p.unlike(group, groups[0])...)
	case p.spec.OperatorGroup != nil:
		m := p.inCondition(api.OperatorGroupCompliant)
		m.Says = fmt.Sprintf("it wants %q, and the namespace has %q", group.Name, groups[0].Name)
		return []history.Mismatch{m}
	}
	if namespace := api.Namespace.New("", subscription.Namespace); p.api.Get(api.Namespace, namespace.Key()) == nil {
		found = append(found, p.unlike(namespace, nil)...)
	}
	return p.leftToEnforce(found)
}

func (p *pass) unlike(want, live *kube.Object) (found []history.Mismatch) {
	if live == nil {
		return []history.Mismatch{mismatchOf(history.Missing, want)}
	}
	differ := func(path string, wanted, have any) { found = append(found, inField(live, path, wanted, have)) }
	wanted := p.wantedSpec(want)
	for _, field := range kube.Keys(wanted) {
		value, have := wanted[field], live.Spec.Map()[field]
		exact := isExact(field, value)
		if exact && kube.List(value) != nil && !sameExactly(value, have) {
			differ("spec."+field, value, have)
		} else {
			new(musthave.Comparer).Diff("spec."+field, value, have, exact, differ)
		}
	}
	if found == nil && p.enforced && live.Kind == api.Subscription.Name && !p.hasMarked(live) {
		differ("metadata.annotations."+api.ManagedByOperatorPolicy, p.signature(), live.Annotations[api.ManagedByOperatorPolicy])
	}
	return found
}
