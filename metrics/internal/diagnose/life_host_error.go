package diagnose

func hostError(c cluster) *symptom {
	host := c.Host
	if host.ErrorType == "" {
		return nil
	}
	return cause(liveness, host.T, "The BareMetalHost retries without progress in state %q: %s, %s.", host.State, host.ErrorType, host.ErrorMessage).
		on(host.Object, "status.errorMessage").
		seen("%d failures by %s", host.ErrorCount, host.T).
		try("Check the BMC's address and credentials. The backoff reaches 8 hours.")
}
