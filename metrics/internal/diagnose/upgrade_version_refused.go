package diagnose

import (
	"strings"

	"github.com/snosim/snosim/internal/history"
)

// versionCures says what to try, by a part of the refusal.
var versionCures = []struct{ says, try string }{
	{"must be an available update", "No update graph offers a step back, a skipped minor, or a release that is later than the channel. " +
		"Set spec.channel to that of the new release, and go one minor at a time."},
	{"MultipleMinorVersionsUpdate", "Go one minor at a time, or upgrade by image."},
	{"LowDesiredVersion", "Ask for a later version. A policy that still asks for an earlier one is out of date."},
	{"AdminAckRequired", "Check the workloads for the APIs that go, then set that key in an earlier policy."},
	{"expected upstream version", "Make desiredUpdate's version and image agree. musthave keeps an earlier image that the policy no longer gives."},
}

// versionRefused finds an upgrade that the cluster-version operator does not begin. The hub shows only NonCompliant.
func versionRefused(c cluster) *symptom {
	p := c.Platform()
	if p.State != history.Invalid {
		return nil
	}
	s := cause(rejected, p.T, "The cluster refuses the upgrade to %s: %s.", p.Target, strings.TrimRight(p.Message, ". \n")).
		try("Mend what the cluster-version operator names.")
	for _, cure := range versionCures {
		if strings.Contains(p.Message, cure.says) {
			s.Try = cure.try
			break
		}
	}
	return c.inPlatformUpgrade(s)
}
