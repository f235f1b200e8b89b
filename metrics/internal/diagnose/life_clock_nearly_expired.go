package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

// clockNearlyExpired finds a clock that is off by too little for the hub to say so, and by enough for
// each renewal to look expired before the next. The run may end on either side of a flap.
func clockNearlyExpired(c cluster) *symptom {
	const (
		leastSkew = 3 * judge.Minute
		lately    = 10 * judge.Minute
	)
	stillFlapping := c.Flaps() >= flapping && c.run.Now-c.Available.T < lately
	if c.run.Header.Edition < 1 || !stillFlapping || c.Lease.Skew < leastSkew || c.LeaseLapsed() || c.LeaseSkewed() {
		return nil
	}
	s := cause(liveness, c.Joined(), "The cluster's clock is off by most of its lease's grace period, so the lease keeps looking expired and Available comes and goes.").
		seen("its last renewal was %s off the hub's clock; Available was lost %d times", c.Lease.Skew, c.Flaps()).
		try("Mend the cluster's time source.")
	s.settled = true
	return c.unavailable(s)
}
