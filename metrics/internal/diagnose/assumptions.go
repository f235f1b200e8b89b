package diagnose

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// Assumptions lists, once each, what loading supplied, what agents took for granted, and the
// unmodelled things that were taken not to matter. It is nil for a history that does not record them.
func Assumptions(run *judge.Run, findings []result.Finding) []result.Assumption {
	if run.Header.Supplied == nil {
		return nil
	}
	list := assumptions{all: []result.Assumption{}, said: map[string]bool{}}
	for _, s := range run.Header.Supplied {
		list.add(s.Message, s.At.String())
	}
	list.addNotes(run.Hub.Remarks, "")
	for _, c := range run.Clusters {
		list.addNotes(c.Remarks, c.Name)
	}
	for _, f := range findings {
		if f.Class == unmodelled && f.Severity == result.Warning {
			list.add(f.Message, f.Source)
		}
	}
	return list.all
}

type assumptions struct {
	all  []result.Assumption
	said map[string]bool
}

func (list *assumptions) add(message, source string) {
	if !list.said[message] {
		list.said[message] = true
		list.all = append(list.all, result.Assumption{Message: message, Source: source})
	}
}

func (list *assumptions) addNotes(remarks []history.Record, cluster string) {
	for _, r := range remarks {
		if note, is := r.(*history.Note); is && note.Topic == reconcile.Assumed {
			list.add(ReplaceName(note.Object, cluster), "")
		}
	}
}
