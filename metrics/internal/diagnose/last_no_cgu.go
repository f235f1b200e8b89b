package diagnose

func noCGU(c cluster) *symptom {
	if c.Done {
		return nil
	}
	return cause(liveness, c.Joined(), "The cluster is due a ClusterGroupUpgrade, and has not been taken to ztp-done by one.").
		try("Check that TALM runs, and that the policies were there when the cluster joined.")
}
