package scenarios

import (
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
)

// publishNotes hands on what the build of an object assumed or doubted, each sentence once.
func (l *loader) publishNotes(m manifest.Manifest) {
	for _, note := range m.Notes {
		if l.noted[note.Message] {
			continue
		}
		l.noted[note.Message] = true
		if note.Needs != "" {
			if l.Behaviour.Lacks(note.Needs) {
				l.problems.Add(note.At, note.Message, note.Try)
			}
			continue
		}
		if note.Class == "" {
			l.Supplied = append(l.Supplied, plan.Supplied{Message: note.Message, At: note.At})
			continue
		}
		l.Remarks = append(l.Remarks, plan.Remark{Class: note.Class, Message: note.Message, Try: note.Try, At: note.At})
	}
}
