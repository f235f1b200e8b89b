package diagnose

func writeRetried(c cluster) *symptom {
	write := c.failingWrite()
	if write == nil {
		return nil
	}
	return refusalSymptom(liveness, *write).after("A write is retried without progress").try("Find out why the server fails this request.")
}
