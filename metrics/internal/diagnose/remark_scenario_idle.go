package diagnose

import "github.com/snosim/snosim/internal/history"

// scenarioIdle passes on a fault or a step that came to nothing.
func scenarioIdle(r remark) *symptom {
	a, is := r.record.(*history.Advice)
	if !is || a.Assert != nil {
		return nil
	}
	s := cause(advice, a.T, "%s", a.Message)
	s.Source = a.Source
	return s
}
