package diagnose

// inputFaulty passes on what loading found wrong with the input.
func inputFaulty(sc scope) (found []*symptom) {
	if sc.cluster != nil {
		return nil
	}
	for _, r := range sc.run.Header.Remarks {
		s := cause(r.Class, 0, "%s", r.Message)
		s.Try, s.Object, s.Field, s.Source = r.Try, r.Object, r.Field, r.At.String()
		s.follows = true
		if !r.Error {
			s.warning()
		}
		found = append(found, s)
	}
	return found
}
