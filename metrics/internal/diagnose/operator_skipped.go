package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
)

// skipped explains an upgrade that waits for approval after the CGU that was meant to give it has succeeded.
func (s subscription) skipped() *symptom {
	u, rollout := s.cluster.SkippedBy(s.Subscription)
	if u == nil {
		return nil
	}
	wanting := s.cluster.Wanting(s.Object)
	policy := wanting[slices.IndexFunc(wanting, u.Manages)]
	says := "calls the cluster complete"
	if u.State == history.Complete {
		says = "reports success"
	}
	return cause(falseSuccess, rollout.End, "%s %s, and skipped the upgrade of %s from %s to %s: policy %s was still Compliant when TALM read it.",
		u.Object, says, s.Object, s.Installed, s.Pending, policy).
		seen("TALM was through with the cluster at %s, and the InstallPlan has waited for approval since %s", rollout.End, s.Since).
		try("TALM approves a plan only while that policy is not met. Give the CatalogSource a new name, point the Subscription at it, and have the policy " +
			"check status.state: AtLatestKnown, with the annotation ran.openshift.io/soak-seconds.")
}
