package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

// id is what a scenario is known by from one run of a suite to the next.
func (e Entry) id() string { return cmp.Or(e.Name, e.Folder, e.Scenario) }

func entryOf(entries []Entry, id string) *Entry {
	at := slices.IndexFunc(entries, func(e Entry) bool { return e.id() == id })
	if at < 0 {
		return nil
	}
	return &entries[at]
}

// CompareSuites compares each scenario with its earlier run. One that has vanished, could not be run,
// or is new and did not pass is a regression too.
func CompareSuites(before, after []Entry, limit Thresholds) (text string, regressed bool) {
	var ids, parts, worse []string
	for _, e := range slices.Concat(after, before) {
		if !slices.Contains(ids, e.id()) {
			ids = append(ids, e.id())
		}
	}
	for _, id := range ids {
		a, b := entryOf(before, id), entryOf(after, id)
		name := line(cmp.Or(b, a).Scenario)
		text, regressed := compareEntries(a, b, limit)
		parts = append(parts, "== "+name+"\n"+text)
		if regressed {
			worse = append(worse, name)
		}
	}
	verdict := "No regression in the suite.\n"
	if worse != nil {
		verdict = "Regression in " + plural(len(worse), "scenario") + ": " + strings.Join(worse, ", ") + ".\n"
	}
	return paragraphs(append(parts, verdict)...), worse != nil
}

// compareEntries takes nil for a scenario that one of the suites lacks.
func compareEntries(before, after *Entry, limit Thresholds) (text string, regressed bool) {
	switch {
	case after == nil && !before.Ran() && before.Verdict == result.Invalid:
		return "It could not be run before, and is gone.\n", false
	case after == nil:
		return "Regression: it has vanished from the suite.\n", true
	case !after.Ran():
		return "Regression: it is " + line(after.Verdict+": "+after.Reason) + "\n", true
	case before != nil && before.Ran():
		return Compare(before.Result, after.Result, limit)
	case after.Verdict != result.Passed:
		return "Regression: there is no earlier run of it, and its verdict is " + line(after.Verdict) + ".\n", true
	default:
		return "There is no earlier run of it.\n", false
	}
}
