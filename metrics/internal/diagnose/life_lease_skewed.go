package diagnose

func leaseSkewed(c cluster) *symptom {
	if !c.LeaseSkewed() {
		return nil
	}
	return c.unavailable(cause(conflict, c.Available.T, "The hub and the klusterlet fight over Available: the lease is renewed, with times that look expired.").
		seen("Available was lost %d times", c.Flaps()).
		try("Mend the cluster's time source."))
}
