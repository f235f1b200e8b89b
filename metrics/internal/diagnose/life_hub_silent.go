package diagnose

// hubSilent finds a hub that does not answer. What it holds of any cluster is then out of date.
func hubSilent(c cluster) *symptom {
	silence := c.run.Silence
	if silence == nil {
		return nil
	}
	s := cause(liveness, silence.LastChange, "The hub stopped answering, and had not come back when the run ended.").
		seen("nothing on it has changed since %s", silence.LastChange).
		try("Check the hub's API server. If it is meant to come back, give the scenario a later deadline.")
	if silence.Lost {
		s = cause(liveness, silence.LastChange, "snosim lost its hub, so it cannot tell how the cluster stands.").
			seen("the last change that it saw was at %s", silence.LastChange).
			try("Check the hub's API server, the way to it and the credential. The run's reason has the last error.")
	}
	s.settled = true
	return s
}
