package diagnose

// availableWithheld keeps the lease from being blamed when it was renewed after Available was lost.
func availableWithheld(c cluster) *symptom {
	if c.LeaseLapsed() || c.Lease.Renewed <= c.Available.T {
		return nil
	}
	return c.unavailable(cause(liveness, c.Available.T, "The cluster renews its lease, and is not Available all the same.").
		seen("the last renewal was at %s; %s", c.Lease.Renewed, c.availability()).
		try("Check that the klusterlet can write the ManagedCluster's status."))
}
