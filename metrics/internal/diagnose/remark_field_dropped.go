package diagnose

import "github.com/snosim/snosim/internal/history"

func fieldDropped(r remark) *symptom {
	w, is := r.record.(*history.Warning)
	if !is {
		return nil
	}
	s := cause(rejected, w.T, "The server dropped part of the %s written by %s: %s.", w.Object.Kind, w.Writer, w.Message).
		on(history.Ref{Kind: w.Object.Kind}, "").
		seen("%s", w.Object).
		try("Check the field's spelling and indentation.")
	return r.run.from(s, "", w.Object)
}
