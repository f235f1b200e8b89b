package diagnose

import (
	"reflect"
	"testing"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/judge"
)

func TestAssumptionsAreListedOnceEach(t *testing.T) {
	run := judge.New(&history.Header{
		Fleet:    []history.Member{{Name: "sno1"}, {Name: "sno2"}},
		Supplied: []history.Supplied{{Message: "The namespace ztp was created.", At: yamlfile.Position{File: "p.yaml", Line: 3}}},
	})
	for _, name := range []string{"sno1", "sno2"} {
		run.Add(&history.Note{Seen: history.Seen{Cluster: name}, Topic: reconcile.Assumed, Object: name + " is offered 4.20.8."})
		run.Add(&history.Note{Seen: history.Seen{Cluster: name}, Topic: reconcile.MissingKey, Object: "ConfigMap ztp/sites"})
	}
	got := Assumptions(run, []result.Finding{
		{Class: unmodelled, Severity: result.Warning, Message: "A field is ignored.", Source: "p.yaml:9"},
		{Class: unmodelled, Severity: result.Error, Message: "Backup is not modelled."},
		{Class: reference, Severity: result.Warning, Message: "A key is missing."},
	})
	want := []result.Assumption{
		{Message: "The namespace ztp was created.", Source: "p.yaml:3"},
		{Message: "<cluster> is offered 4.20.8."},
		{Message: "A field is ignored.", Source: "p.yaml:9"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNoAssumptionsDiffersFromNoneRecorded(t *testing.T) {
	if got := Assumptions(judge.New(&history.Header{}), nil); got != nil {
		t.Errorf("a history that records none gave %v", got)
	}
	if got := Assumptions(judge.New(&history.Header{Supplied: []history.Supplied{}}), nil); got == nil {
		t.Error("a run without assumptions gave nil")
	}
}
