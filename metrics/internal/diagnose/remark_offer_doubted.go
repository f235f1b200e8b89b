package diagnose

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/history"
)

func offerDoubted(r remark) *symptom {
	note := r.note(reconcile.OfferDoubted)
	if note == nil {
		return nil
	}
	return r.about(note, cause(unmodelled, note.T, "%s", note.Object).try("%s", note.Field))
}

// about points at the object that a note tells of.
func (r remark) about(note *history.Note, s *symptom) *symptom {
	if r.cluster == nil || note.About.Kind == "" {
		return s
	}
	return cluster{r.cluster, r.run}.locate(s, note.About)
}
