package diagnose

func nameless(m mismatch) *symptom {
	if m.Object.Name != "" {
		return nil
	}
	return m.notMet().try("An object without a name is never created: name it, or have something else create one.")
}
