package operatorpolicy

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/kube"
)

const (
	// gracePeriod is how long OLM gets to adopt a CSV by itself. An intervention that is later than lateness starts over.
	gracePeriod = 30 * time.Second
	lateness    = 10 * time.Second
)

func (p *pass) checkSubscription(groupIsRight bool) error {
	want := p.want.subscription
	if want == nil {
		p.note(undetermined(api.Subscription))
		return nil
	}
	live := p.get(api.Subscription, want.Key())
	p.subscription = cmp.Or(live, want)
	if live != nil && !p.forbids {
		return p.requireSubscription(live)
	}
	p.status.Intervention = 0
	switch {
	case p.forbids && live == nil:
		p.note(notPresent(want))
	case p.forbids && p.spec.RemovalBehavior.Subscriptions == api.RemovalKeep:
		p.note(kept([]*kube.Object{live}))
	case p.forbids:
		return p.remove([]*kube.Object{live})
	case groupIsRight: // it is made without the policy's marks, which the next pass adds
		_, err := p.mend(absent(want), kube.Create, want)
		return err
	default:
		p.note(absent(want))
	}
	return nil
}

func (p *pass) requireSubscription(live *kube.Object) error {
	c, err := p.compare(p.want.subscription, live)
	if err != nil {
		return err
	}
	if p.enforced && !p.hasMarked(live) {
		c.merged, c.differs = p.mark(c.merged), true
	}
	p.subscription = c.merged
	if c.differs {
		p.status.Intervention = 0
		_, err = p.update(c)
		return err
	}
	if p.status.Intervention < p.now.Add(-lateness) {
		p.status.Intervention = 0
	}
	if failure := api.ConditionsOf(live).Get(api.ResolutionFailed); failure.Status == api.True {
		return p.checkResolution(live, failure)
	}
	p.note(matches(live))
	return nil
}

func (p *pass) signature() string { return p.policy.Namespace + "." + p.policy.Name }

func (p *pass) hasMarked(subscription *kube.Object) bool {
	_, labelled := subscription.Labels[api.ManagedByOperatorPolicy]
	return labelled && subscription.Annotations[api.ManagedByOperatorPolicy] == p.signature()
}

func (p *pass) mark(subscription *kube.Object) *kube.Object {
	const key = api.ManagedByOperatorPolicy
	return subscription.WithLabels(map[string]string{key: subscription.Labels[key]}).WithAnnotations(map[string]string{key: p.signature()})
}

// checkResolution reads OLM's failure, which every Subscription of the namespace shows, whichever is at fault.
func (p *pass) checkResolution(live *kube.Object, failure api.Condition) error {
	quoted := says(api.SubscriptionCompliant, false, failure.Reason, failure.Message).about(api.NonCompliant, failure.Reason, live)
	if !strings.EqualFold(failure.Reason, api.Unsatisfiable) {
		p.note(quoted)
		return nil
	}
	if !mentions(failure.Message, live) {
		if p.status.Conditions.Get(api.SubscriptionCompliant).Type == "" {
			p.note(quoted)
		}
		return nil
	}
	p.note(says(api.SubscriptionCompliant, false, api.Unsatisfiable, "constraints not satisfiable: refer to the Subscription for more details").
		about(api.NonCompliant, api.Unsatisfiable, live))
	if orphan := message.OrphanIn(failure.Message); orphan != "" {
		return p.intervene(live, orphan)
	}
	return nil
}

// mentions reports whether a message names the Subscription or its package, which have one name, and not merely a longer one.
func mentions(text string, subscription *kube.Object) bool {
	namespace, name := regexp.QuoteMeta(subscription.Namespace), regexp.QuoteMeta(subscription.Name)
	return regexp.MustCompile(`(subscription|package) (` + namespace + `/)?` + name + `($|[\s,:])`).MatchString(text)
}

// intervene points a Subscription at the CSV that it stumbles over. The real controller does so under inform too.
func (p *pass) intervene(live *kube.Object, name string) error {
	if p.status.Intervention == 0 {
		p.status.Intervention = p.now.Add(gracePeriod)
	}
	status := kube.As[api.SubscriptionStatus](live.Status)
	if p.status.Intervention > p.now || status.InstalledCSV != "" || status.CurrentCSV != "" {
		return nil
	}
	csv := p.get(api.CSV, kube.Key{Namespace: live.Namespace, Name: name})
	if csv == nil || isCopy(csv) || p.reach != acting {
		return nil
	}
	stored, err := p.write(kube.UpdateStatus, live.WithStatus(kube.Edit(live.Status, func(s *api.SubscriptionStatus) {
		s.CurrentCSV, s.LastUpdated = name, cmp.Or(s.LastUpdated, p.now)
	})))
	if err != nil {
		return err
	}
	p.subscription = stored
	p.note(updated(stored))
	return nil
}
