package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

func claimOutlived(c cluster) *symptom {
	lifetime := c.Claim.Lifetime
	expired := c.Installed() + lifetime
	if lifetime <= 0 || c.run.Now <= expired+judge.ClaimGrace {
		return nil
	}
	ending := ", and its cluster was not removed on time."
	if c.Joined() == judge.Unset {
		ending = ": it has a cluster but no Pending=False condition, from which Hive counts the lifetime."
	}
	s := cause(lifecycle, expired, "The ClusterClaim outlived its lifetime of %s%s", lifetime, ending).
		on(c.Claim.Object, "spec.lifetime").
		try("Delete the claim, and look for a lost status write in Hive's pool controller.")
	for _, r := range c.Outstanding() {
		s.seen("at %s, %s", r.T, DescribeRefusal(r))
	}
	held := c.run.Now
	if gone := c.Episode(judge.Removal).End; gone > 0 {
		held = gone
	}
	return s.seen("it got its cluster at %s, and still held it at %s", c.Installed(), held)
}
