package metrics

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// mismatchCause explains a policy that is NonCompliant at every hop, from the closing look at its objects.
func (j *Judge) mismatchCause(c *cluster, p *policy, u *upgrade, probe *history.Record) *symptom {
	since := p.changed[history.AtTemplate]
	if note := c.note(reconcile.NotCopied); note != nil {
		return j.from(cause(reference, note.T, "TALM cannot copy policy %s to enforce it: in this release a hub template may only use fromConfigMap with a literal namespace and name.", note.Policy).
			seen("%s", note.Field), note.Policy, history.Ref{})
	}
	var best *symptom
	bestRank := 0
	for _, m := range probe.Mismatches {
		s, rank := j.explainMismatch(c, p, u, m)
		if s == nil {
			return nil
		}
		if best == nil || rank < bestRank {
			if s.Wanted, s.Actual, s.at = m.Wanted, m.Actual, cmp.Or(s.at, since); strings.Contains(s.Message, m.String()) {
				s.varies = m.String()
			}
			if best, bestRank = j.from(s, p.name, m.Object), rank; s.Object == "" {
				s.on(m.Object, m.Field)
			}
		}
	}
	if best == nil {
		message := strings.Join(probe.Names, " ")
		if violations := violationsOf(probe); len(violations) > 0 {
			message = violations[0]
		}
		return j.from(cause(unmet, since, "Policy %s is %s: %.400s", p.name, p.states[history.AtReplica], cmp.Or(message, "the history ends before saying why")).
			try("Mend what the message names. If that is right by now, the policy has not been evaluated again: check its evaluationInterval."), p.name, history.Ref{})
	}
	for _, m := range probe.Mismatches[:min(len(probe.Mismatches), 6)] {
		best.seen("%s", m)
	}
	return best
}

func violationsOf(probe *history.Record) (violations []string) {
	for _, message := range probe.Names {
		for _, clause := range strings.Split(strings.ReplaceAll(message, "; notification - ", "; violation - \x00"), "; violation - ")[1:] {
			if !strings.HasPrefix(clause, "\x00") {
				violations = append(violations, clause)
			}
		}
	}
	return violations
}

// explainMismatch returns a cause and its rank, the lowest being the deepest; or nil if another policy is to blame.
func (j *Judge) explainMismatch(c *cluster, p *policy, u *upgrade, m history.Mismatch) (*symptom, int) {
	refusal := j.refusal(c, func(r history.Record) bool { return !r.OnHub && r.Object == m.Object })
	enforced := j.roots[p.name].Enforced || slices.ContainsFunc(c.upgrades, func(u *upgrade) bool { return slices.Contains(u.order, p.name) })
	switch {
	case m.Rival != "" && j.original(c, m.Rival) != p.name:
		return j.rivalry(c, p, m), 0
	case m.Problem == history.NotServed:
		return j.lacking(c, p, u, "the kind "+m.Object.Kind, func(d *history.Definition) bool { return slices.Contains(d.Provides, m.Object.Kind) }), 5
	case refusal != nil && strings.Contains(refusal.Message, "namespaces \""+m.Object.Namespace+"\" not found"):
		namespace := history.Ref{Kind: api.Namespace.Name, Name: m.Object.Namespace}
		return j.lacking(c, p, u, "the namespace "+namespace.Name, func(d *history.Definition) bool { return slices.Contains(d.Objects, namespace) }), 1
	case refusal != nil:
		refusal.Message = "Policy " + p.name + " cannot be met: " + strings.ToLower(refusal.Message[:1]) + refusal.Message[1:]
		return refusal, 1
	case !enforced && m.Problem != history.NotServed && !strings.HasPrefix(m.Field, "status"):
		return j.neverEnforced(c, p, m), 2
	case m.Unmodelled:
		return cause(unmodelled, 0, "Policy %s waits for %s of %s to be %s, and no operator rule writes that status.", p.name, m.Field, m.Object, m.Wanted).
			try("Add to the scenario: operators: [{rules: [{when: {apiVersion: %s, kind: %s}, after: 30s, status: %s}]}]", m.APIVersion, m.Object.Kind, statusFor(m)), 4
	}
	if s := c.unhealthy(m); s != nil {
		return s.effect(unmet, "Policy %s is not met.", p.name), 3
	}
	s := cause(unmet, 0, "Policy %s is not met: %s.", p.name, m)
	if strings.HasPrefix(m.Field, "status") {
		return s.try("A status is never enforced: something on the cluster has to set it."), 6
	}
	if c.done && !j.roots[p.name].Enforced {
		s.Class, s.Message = falseSuccess, fmt.Sprintf("TALM is through with policy %s, which is not met: %s.", p.name, m)
		return s.try("Something changed it afterwards, or it was Compliant only briefly. Soak the policy, or enforce it with a new CGU."), 7
	}
	if m.Object.Name == "" {
		return s.try("An object without a name is never created: name it, or have something else create one."), 8
	}
	if at := slices.IndexFunc(violationsOf(p.probe), func(v string) bool { return strings.Contains(v, m.Object.Name) && strings.Contains(v, "reason: ") }); at >= 0 {
		s.Message = fmt.Sprintf("Policy %s cannot be enforced: %.400s", p.name, violationsOf(p.probe)[at])
		return s.try("Mend what the message names."), 1
	}
	return s.try("Check that config-policy runs, and that the policy's evaluationInterval lets it try again."), 8
}

// statusFor turns a field's path and wanted value into the status that a rule would write.
func statusFor(m history.Mismatch) string {
	path, _, inList := strings.Cut(m.Field, "[")
	status := m.Wanted
	if inList {
		status = "[...]"
	}
	for _, key := range slices.Backward(strings.Split(path, ".")[1:]) {
		status = "{" + key + ": " + status + "}"
	}
	return status
}

// original returns the policy that an enforce copy stands for, or the policy itself.
func (j *Judge) original(c *cluster, name string) string {
	if definition := j.defined[name]; definition != nil && definition.CopyOf != "" {
		for _, p := range c.policies {
			if api.RootOf(p.name).Name == definition.CopyOf {
				return p.name
			}
		}
	}
	return name
}

func (j *Judge) rivalry(c *cluster, p *policy, m history.Mismatch) *symptom {
	pair := []string{p.name, j.original(c, m.Rival)}
	slices.Sort(pair)
	what := m.Object.String()
	if m.Field != "" {
		what = m.Field + " of " + what
	}
	return cause(conflict, 0, "Policies %s and %s want different things for %s.", pair[0], pair[1], what).
		seen("%s wants %s, and %s leaves %s", p.name, cmp.Or(m.Wanted, "it "+map[bool]string{true: "gone", false: "there"}[m.Problem == history.Forbidden]), m.Rival, cmp.Or(m.Actual, "it otherwise")).
		try("Make them agree, place them on different clusters, or give the temporary one evaluationInterval.compliant: never.")
}

func (j *Judge) flapCause(p *policy, probe *history.Record) *symptom {
	if p.compliant() && probe.Mismatches == nil && j.now-p.changed[history.AtTemplate] > 10*shortestHold {
		return nil
	}
	return j.from(cause(conflict, p.changed[history.AtTemplate], "Policy %s keeps losing its compliance: something else keeps changing what it wants.", p.name).
		seen("it relapsed %d times", p.relapses).try("Look for a second policy, or an operator, that writes the same field."), p.name, history.Ref{})
}

// lacking explains something that a policy needs and the cluster lacks, by who provides it and when.
func (j *Judge) lacking(c *cluster, p *policy, u *upgrade, what string, provides func(*history.Definition) bool) *symptom {
	for _, provider := range j.boundPolicies(c) {
		switch definition := j.roots[provider.name]; {
		case !provides(definition):
		case provider == p:
			return cause(ordering, 0, "Policy %s needs %s, which it provides itself and has not got installed.", p.name, what)
		case j.roots[p.name].Enforced && provider.compliant():
			return cause(ordering, 0, "Policy %s ran before %s provided %s, and has not got through since.", p.name, provider.name, what).
				try("Make it depend on %s, or give it an evaluationInterval.noncompliant other than never.", provider.name)
		case u.awaitsTurn(provider.name) || j.compareTurns(p.name, provider.name) < 0:
			return cause(ordering, 0, "Policy %s (wave %s) needs %s, which only the later policy %s (wave %s) provides.", p.name, cmp.Or(j.roots[p.name].Wave, "none"), what, provider.name, cmp.Or(definition.Wave, "none")).
				try("TALM takes policies by wave, then by name, and never passes one that is not met: give %s an earlier wave.", provider.name)
		case !provider.compliant():
			return nil
		default:
			return cause(ordering, 0, "Policy %s needs %s, which is not there although its provider %s is Compliant.", p.name, what, provider.name).
				try("A Subscription counts as met once it exists: have %s check its status too, so that TALM approves its InstallPlan.", provider.name)
		}
	}
	return cause(reference, 0, "Policy %s needs %s, which no policy on the cluster provides.", p.name, what).try("Check its spelling and version, or bind a policy that provides it.")
}

func (j *Judge) neverEnforced(c *cluster, p *policy, m history.Mismatch) *symptom {
	s := cause(unmet, 0, "Policy %s only informs and nothing enforces it, so nothing will ever mend this: %s.", p.name, m)
	switch u := c.automatic(); {
	case j.roots[p.name].Wave == "":
		return s.try("Give it the annotation %s, enforce it, or drop the check.", api.WaveAnnotation)
	case u != nil && u.State == history.Complete && p.replicatedAt > c.joined:
		s.Class, s.Message = falseSuccess, fmt.Sprintf("The cluster's ClusterGroupUpgrade was made before policy %s reached it, so it is not enforced: %s.", p.name, m)
		s.shared = true
		return s.try("Enforce it with a CGU of your own. If its Placement lacks tolerations, add them, so that replicas exist before the cluster joins.")
	}
	return s.try("Enforce it, or list it in a ClusterGroupUpgrade.")
}

// unhealthy follows a status that is not as wanted down to what the cluster itself reports as wrong.
func (c *cluster) unhealthy(m history.Mismatch) *symptom {
	kinds := map[string][]string{
		api.CatalogSource.Name: {api.CatalogSource.Name}, api.MachineConfigPool.Name: {api.Node.Name},
		api.Subscription.Name: {api.CatalogSource.Name, api.InstallPlan.Name}, api.Operator.Name: {api.CatalogSource.Name, api.InstallPlan.Name},
	}
	for _, kind := range kinds[m.Object.Kind] {
		for _, r := range c.rest {
			if r.Type != history.Health || r.Object.Kind != kind {
				continue
			}
			if kind == api.InstallPlan.Name {
				return cause(liveness, r.T, "An InstallPlan makes no progress: it stays %s.", r.Reason).on(history.Ref{Kind: kind}, "status.phase").seen("%s, since %s", r.Object, r.T).
					try("TALM approves only the Subscriptions of the policy that it is at, and a namespace needs exactly one OperatorGroup.")
			}
			return cause(liveness, r.T, "%s is %s.", r.Object, r.Reason).on(r.Object, "status").seen("since %s. %s", r.T, r.Message)
		}
	}
	return nil
}

func (c *cluster) note(topic string) *history.Record {
	if i := slices.IndexFunc(c.rest, func(r history.Record) bool { return r.Type == history.Note && r.Reason == topic }); i >= 0 {
		return &c.rest[i]
	}
	return nil
}
