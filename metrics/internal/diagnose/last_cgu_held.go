package diagnose

func cguHeld(c cluster) *symptom {
	unfinished := c.Unfinished()
	if unfinished == nil {
		return nil
	}
	return cause(liveness, unfinished.CGU.T, "The ClusterGroupUpgrade did not get through, although no policy holds it up now.").
		on(unfinished.CGU.Object, "status").
		try("Check that TALM runs. After a timeout, only deleting the CGU starts another attempt.")
}
