package reports

import (
	"fmt"
	"maps"
	"slices"

	"github.com/snosim/snosim/internal/result"
)

// tally is what qualifies the verdicts of a suite or a sweep.
type tally struct {
	// assumptions has each once, however many runs made it.
	assumptions []result.Assumption
	// recorded and unrecorded count runs, by whether they have a list of assumptions.
	recorded, unrecorded int
	// troubled counts the runs that passed with errors or unconverged clusters.
	troubled int
	// reproduced counts, for each bug, the runs that passed and show it.
	reproduced map[string]int
}

func (t *tally) add(r *result.Result, defects []Defect) {
	if r.Assumptions == nil {
		t.unrecorded++
	} else {
		t.recorded++
	}
	for _, a := range r.Assumptions {
		if !slices.ContainsFunc(t.assumptions, func(known result.Assumption) bool { return known.Message == a.Message }) {
			t.assumptions = append(t.assumptions, a)
		}
	}
	if r.Verdict != result.Passed {
		return
	}
	if troubles(r) != "" {
		t.troubled++
	}
	if t.reproduced == nil {
		t.reproduced = map[string]int{}
	}
	for _, d := range defects {
		if d.shows(r) {
			t.reproduced[d.Name]++
		}
	}
}

// qualifiers calls each run by the noun.
func (t *tally) qualifiers(noun string) string {
	var parts []string
	if t.recorded > 0 {
		parts = append(parts, "The verdicts rest on "+plural(len(t.assumptions), "assumption")+".")
	}
	if t.unrecorded > 0 {
		parts = append(parts, "The assumptions of "+plural(t.unrecorded, noun)+" were not recorded.")
	}
	if t.recorded+t.unrecorded == 0 {
		parts = append(parts, "No "+noun+" was judged.")
	}
	if t.troubled > 0 {
		parts = append(parts, plural(t.troubled, noun)+" passed with error findings or unconverged clusters.")
	}
	for _, name := range slices.Sorted(maps.Keys(t.reproduced)) {
		parts = append(parts, fmt.Sprintf("The bug %s reproduced in %s.", name, plural(t.reproduced[name], noun)))
	}
	return sentences(parts...)
}
