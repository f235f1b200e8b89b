package rehearsed

import (
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/result"
)

func TestWhichFindingsAreNew(t *testing.T) {
	finding := func(severity, message string, clusters ...string) result.Finding {
		return result.Finding{Severity: severity, Class: result.ClassUnmet, Message: message, Names: clusters}
	}
	record := &change.Record{
		Roots:  []string{"old", "new"},
		Before: change.Before{Findings: []result.Finding{finding(result.Warning, "See old/a.yaml.", "sno1")}},
	}
	for _, test := range []struct {
		name    string
		finding result.Finding
		isNew   bool
	}{
		{"the same in the other folder", finding(result.Warning, "See new/a.yaml.", "sno1"), false},
		{"on one more cluster", finding(result.Warning, "See new/a.yaml.", "sno1", "sno2"), true},
		{"now an error", finding(result.Error, "See new/a.yaml.", "sno1"), true},
		{"about another file", finding(result.Warning, "See new/b.yaml.", "sno1"), true},
		{"only on a cluster that was stuck", finding(result.Error, "Another.", "stuck"), false},
		{"on no cluster", finding(result.Warning, "Another."), true},
	} {
		fresh := newFindings([]result.Finding{test.finding}, record, map[string]bool{"stuck": true})
		if isNew := len(fresh) == 1; isNew != test.isNew {
			t.Errorf("%s: new is %t", test.name, isNew)
		}
	}
}

func TestExpectationsThatTheOldRevisionFailsAreLeftOut(t *testing.T) {
	failed, aboutThePlan, met := "reboots.max == 0", "plan.reboots == 0", "clusters.failed == 0"
	record := &change.Record{Before: change.Before{Unmet: []string{failed, aboutThePlan}}}
	if got := Expected([]string{failed, aboutThePlan, met}, record); !slices.Equal(got, []string{aboutThePlan, met}) {
		t.Errorf("got %q", got)
	}
}
