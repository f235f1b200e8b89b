// Package operatorpolicy models the half of config-policy-controller that handles OperatorPolicies: it
// checks an operator's OLM objects, makes or removes them, approves InstallPlans, and reports through Events.
// `snosim eval` and the diagnosis of stuck clusters use the same pass.
package operatorpolicy

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// Agent runs on each SNO. It is one process with configpolicy's, and so has that name.
var Agent = Except(func(*kube.Object) bool { return false })

// Except returns an Agent that leaves some policies to something else.
func Except(leaves func(policy *kube.Object) bool) reconcile.Agent {
	s := scope{leaves}
	return reconcile.Agent{Name: "config-policy", Start: s.start, Explain: s.explain}
}

// standalone is the one namespace, beside the cluster's, in which the controller looks for policies.
const standalone = "open-cluster-management-policies"

// scope says which policies are the controller's.
type scope struct {
	leaves func(policy *kube.Object) bool
}

func (s scope) covers(policy *kube.Object, cluster string) bool {
	return (policy.Namespace == cluster || policy.Namespace == standalone) && !s.leaves(policy)
}

type controller struct {
	*reconcile.Env
	scope
	// reads holds what each policy's last pass looked at. It is nil on the many clusters without a policy.
	reads map[kube.Key][]tmpl.Read
}

func (s scope) start(env *reconcile.Env) []reconcile.Controller {
	if !env.Release.OperatorPolicies {
		return nil
	}
	c := &controller{Env: env, scope: s}
	return []reconcile.Controller{{Hop: timing.Evaluate, Reconcile: c.reconcile, Watches: []reconcile.Watch{{Keys: c.concerned}}}}
}

func (c *controller) concerned(change kube.Change, add func(kube.Key)) {
	o := change.Latest()
	if change.Kind.Is(api.OperatorPolicy) && c.covers(o, c.Cluster) {
		if reconcile.NotStatus(change) || api.StateOf(change.New) == "" {
			add(o.Key())
		}
		for _, other := range kube.As[api.OperatorPolicyStatus](o.Status).Overlapping {
			name, namespace, _ := strings.Cut(other, ".")
			if key := (kube.Key{Namespace: namespace, Name: name}); key != o.Key() {
				add(key)
			}
		}
	}
	for policy, reads := range c.reads {
		if slices.ContainsFunc(reads, func(r tmpl.Read) bool { return r.Covers(change.Kind, o.Key()) }) {
			add(policy)
		}
	}
}

func (c *controller) reconcile(key kube.Key) (time.Duration, error) {
	policy := c.API.Get(api.OperatorPolicy, key)
	if policy == nil || !c.covers(policy, c.Cluster) {
		delete(c.reads, key)
		return 0, nil
	}
	p := newPass(c.API, c.Site, policy, acting)
	err := p.run()
	if c.reads == nil {
		c.reads = map[kube.Key][]tmpl.Read{}
	}
	c.reads[key] = p.reads
	if p.templates != nil {
		c.NoteTemplates(c.Cluster, policy.Labels[api.ParentPolicyLabel], p.templates)
	}
	if err = cmp.Or(c.publish(p), err); err != nil {
		return 0, err
	}
	if p.status.Intervention > c.Now() {
		return c.Left(p.status.Intervention) + time.Second, nil
	}
	return 0, nil
}

// publish writes the status only once the Events are in, so that a lost one is sent again. The real
// controller writes it regardless, and the real status sync then finds the message in its history.
func (c *controller) publish(p *pass) error {
	if owner, owned := api.OwnerRef(p.policy); owned {
		for _, message := range p.messages {
			fields := api.ComplianceEvent("configuration-policy-controller", "config-policy-controller", owner, api.RefTo(p.policy), message)
			fields.Type = "Warning" // by the state at the end of the pass, whatever the message says
			if p.status.Compliant == api.Compliant {
				fields.Type = "Normal"
			}
			if _, err := c.API.Create(api.NewEvent(c.Stamp(), fields)); err != nil {
				return err
			}
		}
	}
	return reconcile.Err(c.API.SetStatus(p.policy, kube.Of(p.status)))
}
