package diagnose

// availableWithheld keeps the lease from being blamed when it was renewed after Available was lost.
func availableWithheld(c cluster) *symptom {
	if c.LeaseLapsed() || c.Lease.Renewed <= c.Available.T {
		return nil
	}
	s := cause(liveness, c.Available.T, "The cluster renews its lease, and is not Available all the same.").
		seen("the last renewal was at %s; %s", c.Lease.Renewed, c.availability())
	// If Available came back before, the klusterlet could write it.
	if c.Flaps() > 1 {
		return c.unavailable(s.seen("Available was lost %d times", c.Flaps()).
			try("Check the cluster's clock: a lease that is renewed with an old time looks expired."))
	}
	return c.unavailable(s.try("Check that the klusterlet can write the ManagedCluster's status."))
}
