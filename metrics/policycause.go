package metrics

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// policyCauses explains a cluster that is up and did not converge.
func (j *Judge) policyCauses(c *cluster, links []*symptom) (causes []*symptom) {
	u := c.unfinished()
	var waiting []string
	for _, p := range j.boundPolicies(c) {
		if p.compliant() && p.relapses < flapping {
			continue
		}
		if s := j.policyCause(c, p, u); s != nil {
			if at := slices.IndexFunc(causes, func(first *symptom) bool { return first.shared && s.shared && first.Try == s.Try }); at >= 0 {
				causes[at].explains(s)
			} else {
				causes = append(causes, s)
			}
		} else if !p.compliant() {
			waiting = append(waiting, p.name)
		}
	}
	if u != nil && (u.State == history.Invalid && (causes == nil || u.Reason != api.NotAllPoliciesExist) || u.State == history.Waiting) {
		return []*symptom{j.upgradeCause(u).explains(causes...)}
	}
	if causes == nil {
		causes = []*symptom{j.lastResort(c, u, links)}
	}
	for _, name := range waiting {
		causes[0].effect(ordering, "%s waits behind it.", name)
	}
	j.withUpgrade(c, causes[0])
	return causes
}

// boundPolicies returns the user's policies on a cluster, in the order in which TALM takes them.
func (j *Judge) boundPolicies(c *cluster) []*policy {
	bound := slices.DeleteFunc(slices.Clone(c.policies), func(p *policy) bool {
		return !p.bound || j.roots[p.name] == nil || j.roots[p.name].CopyOf != ""
	})
	slices.SortFunc(bound, func(a, b *policy) int { return j.compareTurns(a.name, b.name) })
	return bound
}

func (j *Judge) compareTurns(a, b string) int {
	wave := func(name string) int {
		if number, err := strconv.Atoi(j.defined[name].Wave); err == nil && !j.defined[name].Enforced {
			return number
		}
		return -1 << 30
	}
	return cmp.Or(cmp.Compare(wave(a), wave(b)), strings.Compare(api.RootOf(a).Name, api.RootOf(b).Name), strings.Compare(a, b))
}

// awaitsTurn reports whether an unfinished CGU has yet to come to the policy.
func (u *upgrade) awaitsTurn(policy string) bool {
	return u != nil && (u.State == history.Invalid || u.State == history.Waiting || u.State == history.Created || slices.Index(u.order, policy) > slices.Index(u.order, u.Policy))
}

// policyCause explains one policy. It returns nil for one that only waits for another.
func (j *Judge) policyCause(c *cluster, p *policy, u *upgrade) *symptom {
	probe := cmp.Or(p.probe, &history.Record{})
	stale := j.staleHop(p)
	if refusal := j.refusal(c, func(r history.Record) bool { return j.blocksStatus(r, p) }); refusal != nil && stale != nil {
		return j.from(refusal.explains(stale), p.name, history.Ref{}).about(p.name)
	}
	if s := j.templateCause(c, p, probe); s != nil {
		return s
	}
	if p.relapses >= flapping {
		return j.flapCause(p, probe)
	}
	if stale != nil {
		return stale
	}
	if p.states[history.AtReplica] == api.Pending {
		return j.dependencyCause(c, p, u, probe)
	}
	if root := j.roots[p.name]; !root.Enforced && (u.awaitsTurn(p.name) || root.Wave != "" && c.upgrades == nil && !c.done && !j.header.NoTALM) {
		return nil
	}
	return j.mismatchCause(c, p, u, probe)
}

// about names the policy in a message that does not yet.
func (s *symptom) about(policy string) *symptom {
	s.Message = "Policy " + policy + " gets no status through: " + strings.ToLower(s.Message[:1]) + s.Message[1:]
	return s
}

// blocksStatus reports whether a refusal is of something that the policy's status needs.
func (j *Judge) blocksStatus(r history.Record, p *policy) bool {
	if r.Verb == "watch" {
		return r.Object.Namespace == api.RootOf(p.name).Namespace && p.states[history.AtReplica] != p.states[history.AtRoot]
	}
	return r.Policy == p.name
}

var hopNames = [history.Hops]string{"its ConfigurationPolicy", "the SNO's Policy", "the hub's replica", "the root's entry"}

// staleHop returns the first hop at which the status is blank or differs from the one before, or nil.
func (j *Judge) staleHop(p *policy) *symptom {
	show := func(hop history.Hop) string {
		if !p.present[hop] {
			return "missing"
		}
		return cmp.Or(string(p.states[hop]), "blank")
	}
	owners := [history.Hops]string{"config-policy", "status sync", "status sync", "the propagator"}
	var s *symptom
	switch {
	case !p.present[history.AtReplica]:
		s = cause(staleStatus, p.boundAt, "Policy %s is bound to the cluster, and the propagator has made no replica of it.", p.name).try("Check that the propagator runs, and read its log.")
	case !p.present[history.AtSpoke]:
		s = cause(staleStatus, p.boundAt, "The replica of %s never reached the SNO.", p.name).try("Look at the framework add-on: is policyController enabled, and does it run?")
	case !p.present[history.AtTemplate] && p.states[history.AtSpoke] == "":
		s = cause(staleStatus, p.boundAt, "The templates of %s were never made on the SNO.", p.name).try("Look at the framework add-on.")
	}
	for hop := history.AtTemplate; s == nil && hop < history.Hops; hop++ {
		switch {
		case hop == history.AtTemplate && p.present[hop] && p.states[hop] == "":
			s = cause(staleStatus, p.boundAt, "The status of %s is blank from the first hop, %s.", p.name, hopNames[hop])
		case hop == history.AtTemplate, p.states[hop] == p.states[hop-1]:
			continue
		case hop == history.AtSpoke && (!p.present[hop-1] || p.states[hop] == api.Pending): // the other templates never ran
			continue
		default:
			s = cause(staleStatus, p.changed[hop-1], "The status of %s is %s in %s, and %s in %s, which %s writes.", p.name, show(hop-1), hopNames[hop-1], show(hop), hopNames[hop], owners[hop])
		}
		s.try("Check that %s runs, and read its log.", owners[hop])
	}
	if s == nil {
		return nil
	}
	s.shared = true
	return j.from(s.seen("ConfigurationPolicy %s, SNO's Policy %s, replica %s, root %s", show(0), show(1), show(2), show(3)), p.name, history.Ref{})
}

func (j *Judge) upgradeCause(u *upgrade) *symptom {
	class, hint := reference, "Check managedPolicies and the clusters against the policies that are bound."
	switch u.Reason {
	case api.AmbiguousNames:
		class, hint = conflict, "A CGU names policies without their namespace: rename one of them."
	case api.UnresolvableDependency:
		class, hint = ordering, "Give the dependency an earlier wave than the policy that needs it."
	}
	s := cause(class, u.T, "The ClusterGroupUpgrade cannot start, so nothing is enforced: %s: %s", u.Reason, strings.TrimSpace(u.Message)).on(u.Object, "status.conditions").try("%s", hint)
	for name := range j.roots {
		if strings.Contains(u.Message, api.RootOf(name).Name) && (s.Policy == "" || name < s.Policy) {
			j.from(s, name, history.Ref{})
		}
	}
	return j.from(s, s.Policy, u.Object)
}

// lastResort explains a cluster on which no policy is at fault.
func (j *Judge) lastResort(c *cluster, u *upgrade, links []*symptom) *symptom {
	bound := j.boundPolicies(c)
	state, _ := j.assess(c)
	switch {
	case len(bound) == 0 && j.hasPolicies && !slices.ContainsFunc(c.policies, func(p *policy) bool { return p.was }):
		if len(links) > 0 {
			blamed := *slices.MinFunc(links, func(a, b *symptom) int { return strings.Compare(a.Severity, b.Severity) })
			blamed.Severity = "error"
			return blamed.effect(falseSuccess, "No policy reaches the cluster.")
		}
		return cause(reference, c.joined, "No policy is bound to the cluster.").try("Give the group the labels that the placements select: snosim init FOLDER works them out.")
	case u != nil:
		return cause(liveness, u.T, "The ClusterGroupUpgrade did not get through, although no policy holds it up now.").on(u.Object, "status").
			try("Check that TALM runs. After a timeout, only deleting the CGU starts another attempt.")
	case state != "stalled":
		return cause(unexplained, c.since, "The run ended before the cluster had stayed compliant for long enough.").try("Give the scenario a later deadline.")
	case !c.done:
		return j.noUpgrade(c)
	}
	return cause(unexplained, j.now, "The cluster did not converge, and its history does not say why.").try("Run snosim explain on it.")
}

// noUpgrade explains a cluster that is due a CGU and has had none.
func (j *Judge) noUpgrade(c *cluster) *symptom {
	s := cause(liveness, c.joined, "The cluster is due a ClusterGroupUpgrade, and has not been taken to ztp-done by one.").try("Check that TALM runs, and that the policies were there when the cluster joined.")
	for _, p := range j.boundPolicies(c) {
		if _, err := strconv.Atoi(j.roots[p.name].Wave); err != nil && j.roots[p.name].Wave != "" {
			s = j.from(cause(reference, p.boundAt, "TALM makes no ClusterGroupUpgrade, because the wave %q of %s is not an integer.", j.roots[p.name].Wave, p.name), p.name, history.Ref{})
		}
	}
	return s
}
