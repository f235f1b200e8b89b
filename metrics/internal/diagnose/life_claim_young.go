package diagnose

func claimYoung(c cluster) *symptom {
	return cause(unexplained, c.run.Now, "The run ended before the claim's lifetime did.").try(laterDeadline)
}
