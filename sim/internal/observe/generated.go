package observe

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// withholdGenerated hides what generated objects hold, on a cluster that a Secret has reached. They may have its value
// in another form and place, where the ledger would not know it. It needs the lock.
func (o *Observer) withholdGenerated(cluster string, record history.Record) {
	var mismatches *[]history.Mismatch
	switch r := record.(type) {
	case *history.Probe:
		mismatches = &r.Mismatches
	case *history.Advice:
		if r.Assert != nil {
			r.Assert = new(*r.Assert)
			mismatches = &r.Assert.Mismatches
		}
	}
	w := o.fleet[cluster]
	if mismatches == nil || w == nil || w.sno == nil || !o.Secrets.On(cluster).Reached() {
		return
	}
	*mismatches = slices.Clone(*mismatches)
	for i, m := range *mismatches {
		if m.Actual != "" && m.Actual != history.Absent && !strings.HasPrefix(m.Field, "status.conditions") && isGenerated(w.sno, m) {
			(*mismatches)[i].Actual = history.Redacted
		}
	}
}

func isGenerated(sno kube.Reader, m history.Mismatch) bool {
	kind := sno.Lookup(m.APIVersion, m.Object.Kind)
	if kind == nil {
		return false
	}
	object := sno.Get(kind, kube.Key{Namespace: m.Object.Namespace, Name: m.Object.Name})
	return object != nil && machine.IsMade(object)
}
