package judge

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/history"
)

// Sightings are the rarer records of a cluster or of the hub, which only the diagnosis reads.
type Sightings struct {
	Refusals    []*history.Refused
	Sizes       []*history.Size
	Updates     []*history.Updates
	SwitchedOff []*history.SwitchedOff
	// Logged and Reports are of the user's own controllers.
	Logged  []*history.Logged
	Reports []*history.Reported
	// Remarks are warnings, notes, assumptions and advice, in order.
	Remarks []history.Record
}

func (s *Sightings) add(record history.Record) {
	switch r := record.(type) {
	case *history.Refused:
		s.Refusals = append(s.Refusals, r)
	case *history.SwitchedOff:
		s.SwitchedOff = append(s.SwitchedOff, r)
	case *history.Logged:
		s.Logged = append(s.Logged, r)
	case *history.Reported:
		s.Reports = append(s.Reports, r)
	case *history.Size:
		s.Sizes = append(s.Sizes, r)
	case *history.Updates:
		s.Updates = append(s.Updates, r)
	case *history.Warning, *history.Note, *history.AssumedKind, *history.Advice:
		s.Remarks = append(s.Remarks, r)
	}
}

// Outstanding returns the refusals that were never overcome, each with its first time and its last count.
func (s *Sightings) Outstanding() (open []history.Refused) {
	for _, r := range s.Refusals {
		at := slices.IndexFunc(open, func(o history.Refused) bool {
			return o.Object == r.Object && o.Writer == r.Writer && o.Verb == r.Verb && o.Part == r.Part && o.OnHub == r.OnHub
		})
		latest := *r
		switch {
		case at < 0 && r.State != history.Overcome:
			latest.T = cmp.Or(r.First, r.T)
			open = append(open, latest)
		case at >= 0 && r.State == history.Overcome:
			open = slices.Delete(open, at, at+1)
		case at >= 0:
			latest.T = open[at].T
			open[at] = latest
		}
	}
	return open
}
