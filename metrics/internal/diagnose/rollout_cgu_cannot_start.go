package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/metrics/internal/judge"
)

func cguCannotStart(r rollout) *symptom {
	if !isRefusedByTALM(r.CGU) {
		return nil
	}
	// A policy that TALM cannot find, or whose hub templates failed, is better explained by its own fault.
	if r.CGU.Reason == api.NotAllPoliciesExist && !r.merelyUnmet() && r.run.invalidAmong(r.managed(), r.CGU) == "" {
		return nil
	}
	return r.run.cannotStart(r.CGU, r.managed())
}

// isRefusedByTALM reports whether a CGU fails TALM's checks, or is blocked.
func isRefusedByTALM(cgu history.CGU) bool {
	waits := cgu.State == history.Waiting && !history.IsOrdinaryWait(cgu.Reason)
	return waits || cgu.State == history.Invalid
}

// cannotStart quotes TALM, and adds what TALM does not say. managed are the CGU's policies.
func (d *diagnosis) cannotStart(cgu history.CGU, managed []string) *symptom {
	s := cause(reference, cgu.T, "%s cannot start, so nothing is enforced: %s: %s", d.nameOfCGU(cgu.Object), cgu.Reason, strings.TrimSpace(cgu.Message)).
		on(cgu.Object, "status.conditions")
	user, invalid := d.UserCGU(cgu.Object), d.invalidAmong(managed, cgu)
	switch {
	case user != nil && user.Selector != "":
		s.Message = cgu.Object.String() + " selects no cluster, so nothing is enforced: it asks for " + user.Selector + "."
		s.seen("%s: %s", cgu.Reason, strings.TrimSpace(cgu.Message)).try("Mend the selector. In clusterSelector, a key without = asks for the empty value.")
	case user != nil && user.IsBlocked():
		d.tellBlockers(s, user.Blockers)
	case invalid != "":
		s.Class = rejected
		s.Message += ". In " + invalid + ", " + d.Roots[invalid].TALM.Invalid + "."
		s.try("TALM takes only ConfigurationPolicies that it can read with their template actions cut out. Rewrite %s so, or enforce it without TALM.", invalid)
		if kind := foreignKind(d.Roots[invalid]); kind != "" {
			s.try("TALM cannot manage a policy that holds any %s. Set remediationAction: enforce on %s, which TALM then skips; "+
				"or give it no wave, and list it in no CGU. Either way ztp-done does not wait for it.", kind, invalid)
		}
		return d.from(s, invalid, history.Ref{})
	case cgu.Reason == api.InvalidPlatformImage:
		s.Class = rejected
		return d.blameVersions(s, managed)
	case cgu.Reason == api.NotAllTemplatesExist:
		s.try("Each of its manifestWorkTemplates names a ManifestWorkReplicaSet in its own namespace.")
	case cgu.Reason == api.PrecacheSpecIncomplete:
		s.try("Pre-caching needs a release image or an index with packages in the CGU's policies, and the PreCachingConfig that it names.")
	case cgu.Reason == api.AmbiguousNames:
		s.Class = conflict
		s.try("A CGU names policies without their namespace: rename one of them.")
	case cgu.Reason == api.UnresolvableDependency:
		s.Class = ordering
		s.try("Put the dependency before the policy that needs it: in an earlier wave, or earlier in managedPolicies.")
	case message.InvalidPolicies(cgu.Message) != nil:
		s.try("Mend that policy's hub templates: TALM takes no policy whose replica has one unresolved.")
	case cgu.Reason == api.NotAllPoliciesExist && d.disabledAmong(user) != "":
		s.Message += ". Policy " + d.disabledAmong(user) + " is disabled."
		s.try("Enable it, or take it out of managedPolicies.")
	case cgu.Reason == api.NotAllPoliciesExist:
		s.try("TALM finds a policy by its replicas on the CGU's clusters: check its name in managedPolicies, and that it is bound to them.")
	default:
		s.try("Mend the CGU's clusters, selectors or canaries.")
	}
	return d.from(s, d.firstNamed(cgu.Message), cgu.Object)
}

// invalidAmong returns the first of some policies that TALM lists as invalid for what it holds, or "".
func (d *diagnosis) invalidAmong(managed []string, cgu history.CGU) string {
	listed := message.InvalidPolicies(cgu.Message)
	for _, name := range managed {
		if d.Roots[name].TALM.Invalid != "" && slices.Contains(listed, api.RootOf(name).Name) {
			return name
		}
	}
	return ""
}

// disabledAmong returns the first disabled policy that a user's CGU, which may be nil, lists; or "".
func (d *diagnosis) disabledAmong(u *judge.UserCGU) string {
	for _, name := range kube.Keys(d.Defined) {
		if u != nil && u.Manages(name) && d.Defined[name].Disabled {
			return name
		}
	}
	return ""
}

func (d *diagnosis) blameVersions(s *symptom, managed []string) *symptom {
	first := ""
	for _, name := range managed {
		if d.Roots[name].TALM.SetsVersion {
			first = cmp.Or(first, name)
			s.seen("policy %s has a ClusterVersion with a spec", name)
		}
	}
	s.try("Give the ClusterVersion one plain image, or an upstream, a channel and a version; or enforce that policy without TALM.")
	return d.from(s, first, history.Ref{})
}

func (d *diagnosis) tellBlockers(s *symptom, blockers []history.Ref) {
	for _, blocker := range blockers {
		switch u := d.UserCGU(blocker); {
		case d.nameOfCGU(blocker) != blocker.String():
		case u == nil || u.Deleted:
			s.seen("%s does not exist", blocker)
		case u.State != history.Complete:
			s.seen("%s is %s", blocker, strings.TrimSuffix(u.State+": "+u.Reason, ": "))
		}
	}
	s.try("Each of its blockingCRs must exist, and succeed, first.")
}

// firstNamed returns the first policy whose name is a word of a CGU's message, or "".
func (d *diagnosis) firstNamed(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(` []",`, r) })
	for _, name := range kube.Keys(d.Roots) {
		if slices.Contains(words, api.RootOf(name).Name) {
			return name
		}
	}
	return ""
}
