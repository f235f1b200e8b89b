package diagnose

// operatorUngrouped ranks below a mismatch in the OperatorGroup itself, which says why there is none.
func operatorUngrouped(m mismatch) *symptom { return m.throughOperators(subscription.ungrouped) }
