package diagnose

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/history"
)

func notCopied(p policy) *symptom {
	for _, record := range p.cluster.Remarks {
		if note, is := record.(*history.Note); is && note.Topic == reconcile.NotCopied {
			s := cause(reference, note.T,
				"TALM cannot copy policy %s to enforce it: in this release a hub template may only use fromConfigMap with a literal namespace and name.", note.Policy)
			return p.cluster.run.from(s.seen("%s", note.Field), note.Policy, history.Ref{})
		}
	}
	return nil
}
