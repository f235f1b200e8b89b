package diagnose

import (
	"cmp"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// workUnfinished finds a rollout of ManifestWorks that began on the cluster, and did not get through.
func workUnfinished(c cluster) *symptom {
	held := c.heldBy()
	if held == nil || held.User == nil || held.User.Works == nil || held.Start == judge.Unset {
		return nil
	}
	return c.whyWorkUnfinished(held)
}

func (c cluster) whyWorkUnfinished(e *judge.Episode) *symptom {
	cgu, work := e.CGU, cmp.Or(e.CGU.Work, e.User.Works[0])
	refusal := c.refusal(func(r history.Refused) bool { return !r.OnHub && r.Writer == "klusterlet" && r.T >= e.Start })
	var s *symptom
	switch {
	case api.ActionOfTemplate(work) != "" && c.Stage().State == "":
		s = cause(reference, e.Start, "The cluster has no lifecycle agent, so nothing takes the ManifestWork %s.", work).
			try("Subscribe to the operator lifecycle-agent in a policy, and begin the upgrade once that is Compliant.")
	case cgu.Message != "":
		s = cause(rejected, e.Start, "The cluster does not take the ManifestWork %s: %s.", work, strings.TrimRight(cgu.Message, ". ")).try("Mend what it names.")
	case refusal != nil:
		s = cause(rejected, refusal.T, "The ManifestWork %s gets no further, because %s", work, DescribeRefusal(*refusal)).try("Mend what the server names.")
	case cgu.State == history.TimedOut && c.Stage().State == history.Complete && c.Stage().T > e.Start:
		s = cause(liveness, cgu.T, "The time ran out at the ManifestWork %s, although nothing failed on the cluster.", work).
			seen("its turn lasted %s, and its stage %s ended at %s", cgu.T-e.Start, c.Stage().Stage, c.Stage().T).
			try("TALM shares a step's timeout among its batches: give it a longer one, or a higher maxConcurrency. " + upgradeTimings)
	case cgu.State == history.TimedOut:
		s = cause(liveness, cgu.T, "The time ran out at the ManifestWork %s, which never fed back what TALM waits for.", work).
			try("Check that the cluster was Available, and the template's feedback rules and expected values.")
	default:
		s = cause(liveness, cgu.T, "The ManifestWork %s had not fed back what TALM waits for when the run ended.", work).try(laterDeadline)
	}
	return c.run.blameCGU(s.seen("%s came to the cluster at %s", cgu.Object, e.Start), ownerOf(e.User))
}

// ownerOf returns the object that the user wrote.
func ownerOf(u *judge.UserCGU) history.Ref {
	if u.Group != nil {
		return u.Group.Object
	}
	return u.Object
}
