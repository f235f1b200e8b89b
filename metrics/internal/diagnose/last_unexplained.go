package diagnose

func unexplainedStall(c cluster) *symptom {
	return cause(unexplained, c.run.Now, "The cluster did not converge, and its history does not say why.").try("Run snosim explain on it.")
}
