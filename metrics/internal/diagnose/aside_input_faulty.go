package diagnose

import "github.com/snosim/snosim/internal/history"

// inputFaulty passes on what loading found wrong with the input.
func inputFaulty(sc scope) (found []*symptom) {
	if sc.cluster != nil {
		return nil
	}
	for _, r := range sc.run.Header.Remarks {
		s := remarkSymptom(r)
		s.follows = true
		found = append(found, s)
	}
	return found
}

func remarkSymptom(r history.Remark) *symptom {
	s := cause(r.Class, 0, "%s", r.Message)
	s.Try, s.Object, s.Field, s.Source = r.Try, r.Object, r.Field, r.At.String()
	if !r.Error {
		s.warning()
	}
	return s
}
