package diagnose

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// answeredWithin is how long a CSR may be under way when a run ends.
const answeredWithin = 2 * judge.Minute

// certificateWithheld finds the CSRs that got no certificate. Without its first, the klusterlet does not join, and the framework add-on syncs no policy.
func certificateWithheld(sc scope) (found []*symptom) {
	c := sc.cluster
	if c == nil || c.BeforeRemoval() != nil {
		return nil
	}
	patience := answeredWithin
	if sc.run.CutShort() {
		patience = unremarkable
	}
	for _, certificate := range c.Certificates {
		if certificate.State == history.Issued || sc.run.Now-certificate.Wanted < patience {
			continue
		}
		s := withheld(certificate)
		holdsUp := certificate.AddOn == "" || certificate.AddOn == api.FrameworkAddOn
		expired := certificate.AddOn == "" && c.Available.Status != api.True
		s.settled = holdsUp && !certificate.Renewal || expired
		if failing := sc.run.book.writes.first(cluster{c, sc.run}); failing != nil {
			s.seen("%s", failing.Message)
		}
		found = append(found, s)
	}
	return found
}

func withheld(certificate *judge.Certificate) *symptom {
	whose, approver := "the klusterlet", "the import controller approves a first request from the cluster's bootstrap account, and registration a renewal"
	if certificate.AddOn != "" {
		whose, approver = "the add-on "+certificate.AddOn, "the add-on's manager approves it"
	}
	var s *symptom
	switch certificate.State {
	case history.Denied:
		s = cause(rejected, certificate.Wanted, "The hub denied the certificate request of %s: %s", whose, certificate.Message).
			try("Find who denied it, and why.")
	case history.Approved:
		s = cause(liveness, certificate.Wanted, "The certificate request of %s was approved, and nothing signed it.", whose).
			try("Run csr-signer, or check kube-controller-manager on a real hub.")
	default:
		s = cause(liveness, certificate.Wanted, "Nothing approved the certificate request of %s.", whose).
			try("Check that its approver runs: %s.", approver)
	}
	return s.on(history.Ref{Kind: certificate.Object.Kind}, "status").seen("%s, made by %s", certificate.Object.Name, certificate.Requester)
}
