package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

// upgradeUnawaited warns of a CGU that is through with a cluster while its platform upgrade has hardly begun.
// Its canaries and batches then protect nothing.
func upgradeUnawaited(sc scope) (found []*symptom) {
	if sc.cluster == nil {
		return nil
	}
	for _, e := range sc.cluster.Episodes {
		asked, reached := sc.cluster.PlatformAskedIn(e)
		if e.User == nil || e.End == judge.Unset || asked == nil || reached != judge.Unset && reached <= e.End {
			continue
		}
		s := cause(falseSuccess, e.End, "%s calls the cluster complete before it has reached %s, so no batch waits for the one before.", e.CGU.Object, asked.Target).
			try("Have the policy check status.history for that version, with state: Completed.")
		found = append(found, cluster{sc.cluster, sc.run}.locate(s, ownVersion).warning())
	}
	return found
}
