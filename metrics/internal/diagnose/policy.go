package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// policy is one that is not Compliant at every hop of a stuck cluster, or does not stay so.
type policy struct {
	*judge.Policy
	cluster cluster
	root    *history.Definition
	// rollout is the cluster's unfinished CGU, or nil.
	rollout *judge.Episode
}

// blame names the policy as the source of a symptom.
func (p policy) blame(s *symptom) *symptom { return p.cluster.run.from(s, p.Name, history.Ref{}) }

// since is when its replica came to be as it is.
func (p policy) since() history.Time { return p.Changed[history.AtReplica] }

func (p policy) isPending() bool { return p.States[history.AtReplica] == api.Pending }

// comesBefore reports whether TALM takes the policy before another.
func (p policy) comesBefore(other *judge.Policy) bool {
	return p.cluster.run.CompareTurns(p.Name, other.Name) < 0
}

// controllers names those that evaluate its templates. Where the history has none, the first kind stands in.
func (p policy) controllers() string {
	var names []string
	for _, kind := range api.TemplateKinds {
		if p.holds(kind.Name) && !slices.Contains(names, kind.Controller) {
			names = append(names, kind.Controller)
		}
	}
	return cmp.Or(strings.Join(names, " or "), api.TemplateKinds[0].Controller)
}

func (p policy) holds(kind string) bool {
	return slices.ContainsFunc(p.Probe.Templates, func(t history.Template) bool { return t.Kind == kind })
}

// firstHop names the kinds of template whose states make up the first hop, with the same stand-in.
func (p policy) firstHop() string {
	var names []string
	for _, kind := range api.TemplateKinds {
		if p.holds(kind.Name) {
			names = append(names, kind.Name)
		}
	}
	return cmp.Or(strings.Join(names, " and "), api.TemplateKinds[0].Name)
}

func (p policy) violations() (violations []string) {
	for _, text := range p.Probe.Messages {
		violations = append(violations, message.ParseCompliance(text).Violations...)
	}
	return violations
}

// templateTrouble returns the first thing that is wrong with its templates themselves, in the order
// in which they travel: on the hub, in the framework add-on, in their controller.
func (p policy) templateTrouble() message.Template {
	texts := []string{p.Probe.HubError}
	for _, text := range slices.Backward(p.Probe.Messages) {
		texts = append(texts, message.ParseCompliance(text).TemplateError)
	}
	for _, text := range append(texts, p.violations()...) {
		if said := message.ParseTemplate(text); said.Trouble != message.NoTrouble {
			return said
		}
	}
	return message.Template{}
}

// mismatch is one difference between the cluster and a policy.
type mismatch struct {
	history.Mismatch
	policy policy
}

// ranked gives a mismatch's rule its rank.
func ranked(rank int, find func(mismatch) *symptom) func(mismatch) *symptom {
	return func(m mismatch) *symptom {
		s := find(m)
		if s != nil {
			s.rank = rank
		}
		return s
	}
}

// refusal returns the SNO's refusal of the object, or nil.
func (m mismatch) refusal() *history.Refused {
	return m.policy.cluster.refusal(func(r history.Refused) bool { return !r.OnHub && r.Object == m.Object })
}

// unenforced reports whether enforcing could mend it, and neither the policy nor a CGU does.
func (m mismatch) unenforced() bool {
	p := m.policy
	listed := p.cluster.AnyRollout(func(e *judge.Episode) bool { return slices.Contains(e.CGU.Order, p.Name) })
	return !p.root.Enforced && !listed && !m.InStatus()
}

// notMet is the plain statement of it.
func (m mismatch) notMet() *symptom {
	return cause(unmet, 0, "Policy %s is not met: %s.", m.policy.Name, m.Mismatch)
}
