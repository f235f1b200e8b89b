package metrics

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// flapping is how often a state must be lost to count as fought over.
const flapping = 4

// whyStuck returns the causes for a cluster that did not converge: at least one. standing are the
// errors that it shows anyway, which take the blame where they explain its state.
func (j *Judge) whyStuck(c *cluster, standing, links []*symptom) []*symptom {
	causes := []*symptom{j.lifeCause(c)}
	if causes[0] == nil {
		causes = j.policyCauses(c, links)
	}
	for _, s := range standing {
		if s.Class == growth || s.Class == conflict {
			return []*symptom{s.explains(slices.DeleteFunc(causes, func(other *symptom) bool { return other.Class == unexplained })...)}
		}
	}
	for i, s := range causes {
		if failing := j.failingWrites(c); failing != nil && slices.Contains([]string{staleStatus, unmet, unexplained, liveness}, s.Class) && c.lease.Reason == "" {
			causes[i] = failing.explains(s)
		}
	}
	if j.footer == nil || j.footer.Verdict != "" {
		return j.cutShort(c, causes)
	}
	return causes
}

// cutShort drops the causes that a healthy cluster shows too, if a run is stopped in the middle of its rollout.
func (j *Judge) cutShort(c *cluster, causes []*symptom) []*symptom {
	const unremarkable = 15
	causes = slices.DeleteFunc(causes, func(s *symptom) bool {
		passing := slices.Contains([]string{liveness, staleStatus, unmet, unexplained, falseSuccess}, s.Class)
		underWay := c.installed == unset || slices.ContainsFunc(c.upgrades, func(u *upgrade) bool { return j.now-u.T < unremarkable*shortestHold })
		return passing && (underWay || j.now-max(s.at, c.joined) < unremarkable*shortestHold)
	})
	if len(causes) == 0 {
		return []*symptom{cause(unexplained, j.now, "The run was stopped while the cluster was still under way.")}
	}
	return causes
}

// lifeCause looks at all that comes before and after policies. It returns nil for a cluster that is up.
func (j *Judge) lifeCause(c *cluster) *symptom {
	switch {
	case c.removing != unset && c.gone == unset, c.claim.State == history.Removing:
		return j.deletionCause(c)
	case c.arrived == unset && j.refusal(c, nil) == nil:
		return cause(unexplained, j.now, "The run ended before the cluster was due to arrive.").try("Give the scenario a later deadline.")
	case c.Install == history.Pool:
		return j.claimCause(c)
	case c.installed == unset || c.arrived == unset:
		return j.installCause(c)
	case c.available.State != api.True || c.flaps >= flapping && c.lease.Reason == history.Skewed:
		return j.availabilityCause(c)
	}
	return nil
}

func (j *Judge) deletionCause(c *cluster) *symptom {
	s := cause(lifecycle, max(c.removing, c.claim.T), "The cluster's deletion never ended.").try("Look at the controller that owns the finalizer.")
	for _, r := range c.rest {
		if r.Type == history.Leftover && r.Field != "" {
			if s.seen("%s is held by %s", r.Object, r.Field); s.Object == "" {
				s.on(r.Object, "metadata.finalizers").Message = "The cluster's deletion never ended: its " + r.Object.Kind + " is held by the finalizer " + r.Field + "."
			}
		}
	}
	return s
}

func (j *Judge) claimCause(c *cluster) *symptom {
	claim, lifetime := c.claim, c.claim.Since
	switch expired := c.installed + lifetime; {
	case c.installed == unset:
		return cause(liveness, claim.T, "The ClusterClaim was never given a cluster (%s).", cmp.Or(claim.Reason, "it has no status")).on(claim.Object, "spec.namespace").
			try("Check the pool's size, maxSize and running clusters.")
	case lifetime > 0 && j.now > expired+claimGrace:
		s := cause(lifecycle, expired, "The ClusterClaim outlived its lifetime of %s, and its cluster was not removed on time.", lifetime).on(claim.Object, "spec.lifetime")
		if c.joined == unset {
			s.Message = strings.TrimSuffix(s.Message, ", and its cluster was not removed on time.") + ": it has a cluster but no Pending=False condition, from which Hive counts the lifetime."
		}
		for _, r := range c.refusals() {
			s.seen("at %s, %s", r.T, describeRefusal(r))
		}
		return s.seen("it got its cluster at %s, and still held it at %s", c.installed, cmp.Or(max(c.gone, 0), j.now)).try("Delete the claim, and look for a lost status write in Hive's pool controller.")
	case c.joined == unset:
		return cause(staleStatus, claim.T, "The ClusterClaim has a cluster, but its status does not say so.").on(claim.Object, "status.conditions")
	}
	return cause(unexplained, j.now, "The run ended before the claim's lifetime did.").try("Give the scenario a later deadline.")
}

func (j *Judge) installCause(c *cluster) *symptom {
	install := c.install
	switch refusal := j.refusal(c, func(r history.Record) bool { return r.OnHub }); {
	case refusal != nil:
		return refusal.effect(liveness, "The cluster was never installed.")
	case c.instance.State == api.False:
		return cause(reference, c.instance.T, "The ClusterInstance fails at %s: %s.", c.instance.Reason, c.instance.Message).on(c.instance.Object, "").
			try("Create what it names, or mend its templateRefs.")
	case c.host.Reason != "":
		return cause(liveness, c.host.T, "The BareMetalHost retries without progress in state %q: %s, %s.", c.host.State, c.host.Reason, c.host.Message).
			on(c.host.Object, "status.errorMessage").seen("%d failures by %s", c.host.Count, c.host.T).try("Check the BMC's address and credentials. The backoff reaches 8 hours.")
	case install.State == history.Failed:
		return cause(lifecycle, install.T, "The install failed: %s.", install.Reason).on(install.Object, "status.conditions").seen("%s", install.Message).
			try("Delete the cluster and install it again.")
	case install.Type == "":
		return cause(liveness, c.arrived, "No install object was ever made for the cluster.").try("Check that the SiteConfig operator runs, and that its templates render one.")
	}
	return cause(liveness, install.T, "The install has not ended: its %s still says %s.", install.Object.Kind, cmp.Or(install.Reason, "nothing")).on(install.Object, "status.conditions").
		seen("no progress since %s; the host is %q", install.T, c.host.State).try("If installs may take this long, give the scenario a later deadline.")
}

func (j *Judge) availabilityCause(c *cluster) *symptom {
	object := history.Ref{Kind: api.ManagedCluster.Name, Name: c.Name}
	var s *symptom
	switch {
	case c.clock.State == api.False:
		s = cause(liveness, c.clock.T, "The cluster's clock is off, so its lease looks expired and its agent stops reporting.").try("Mend the cluster's time source.")
	case c.lease.Reason == history.Skewed:
		s = cause(conflict, c.available.T, "The hub and the klusterlet fight over Available: the lease is renewed, with times that look expired.").
			seen("Available was lost %d times", c.flaps).try("Mend the cluster's time source.")
	case c.joined == unset:
		s = cause(liveness, c.installed, "The cluster was installed, and never joined the hub.").seen("installed at %s", c.installed).try("Check its power, its route to the hub, and its import.")
	default:
		s = cause(liveness, c.lease.Since, "The cluster stopped renewing its lease, and is no longer Available.").
			seen("the last renewal was at %s; Available has been %s since %s", c.lease.Since, cmp.Or(c.available.State, "absent"), c.available.T).try("Check its power and its route to the hub.")
	}
	return j.withUpgrade(c, s.on(object, "status.conditions"))
}

// withUpgrade adds what became of the cluster's CGU as an effect.
func (j *Judge) withUpgrade(c *cluster, s *symptom) *symptom {
	switch u := c.unfinished(); {
	case u != nil && u.State == history.TimedOut:
		s.effect(liveness, "Its ClusterGroupUpgrade timed out at %s.", cmp.Or(u.Policy, "the start"))
	case u != nil && u.State == history.Running:
		s.effect(liveness, "Its ClusterGroupUpgrade is held at %s.", cmp.Or(u.Policy, "the start"))
	case u != nil && u.State == history.Invalid:
		s.effect(reference, "Its ClusterGroupUpgrade fails validation, so nothing is enforced.")
	case c.done && s.Class != falseSuccess && s.Class != liveness:
		s.effect(falseSuccess, "The cluster is labelled ztp-done all the same.")
	}
	return s
}
