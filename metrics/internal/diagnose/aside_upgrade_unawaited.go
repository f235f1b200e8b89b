package diagnose

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// upgradeUnawaited warns of a CGU that is through with a cluster before the upgrade or the reboot that it set off.
// Its canaries and batches then protect nothing.
func upgradeUnawaited(sc scope) (found []*symptom) {
	if sc.cluster == nil || !sc.run.RecordsUpgrades() {
		return nil
	}
	c := cluster{sc.cluster, sc.run}
	for _, e := range c.Episodes {
		if e.User == nil || e.End == judge.Unset {
			continue
		}
		if s := cmp.Or(c.platformUnawaited(e), c.rebootUnawaited(e)); s != nil {
			found = append(found, s.warning())
		}
	}
	return found
}

func (c cluster) platformUnawaited(e *judge.Episode) *symptom {
	asked, reached := c.PlatformAskedIn(e)
	if asked == nil || reached != judge.Unset && reached <= e.End || c.Platform().State == history.Invalid {
		return nil
	}
	s := cause(falseSuccess, e.End, "%s calls the cluster complete before it has reached %s, so no batch waits for the one before.", e.CGU.Object, asked.Target).
		try("Have the policy check status.history for that version, with state: Completed.")
	return c.locate(s, ownVersion)
}

func (c cluster) rebootUnawaited(e *judge.Episode) *symptom {
	if len(e.User.Plan) < 2 || e.End == e.Start {
		return nil
	}
	enforced := func(object history.Ref) bool { return slices.ContainsFunc(c.Wanting(object), e.User.Manages) }
	for _, reboot := range c.Reboots {
		at := slices.IndexFunc(reboot.Causes, enforced)
		if at < 0 || reboot.T < e.End || reboot.T > e.End+unremarkable {
			continue
		}
		s := cause(falseSuccess, e.End, "%s calls the cluster complete before its node has rebooted for %s, so no batch waits for the one before.", e.CGU.Object, reboot.Causes[at]).
			seen("TALM was through with it at %s, and the reboot began at %s", e.End, reboot.T).
			try("End its managedPolicies with one that checks that MachineConfigPool master is Updated, and give that ran.openshift.io/soak-seconds.")
		return c.locate(s, reboot.Causes[at])
	}
	return nil
}
