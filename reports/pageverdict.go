package reports

import (
	"slices"

	"github.com/snosim/snosim/internal/result"
)

// tag is a verdict in a few words. Its Tone is the verdict itself, or "qualified" for a pass that must not read as "all is well".
type tag struct{ Text, Tone string }

// passedByBug reports whether a run passed with a bug that its scenario switched on, and with no other error.
func passedByBug(r *result.Result, defects []Defect) bool {
	ofBug := func(f result.Finding) bool {
		return slices.ContainsFunc(defects, func(d Defect) bool { return d.showsIn(f) })
	}
	otherError := func(f result.Finding) bool { return f.Severity == result.Error && !ofBug(f) }
	return r.Verdict == result.Passed && slices.ContainsFunc(r.Findings, ofBug) && !slices.ContainsFunc(r.Findings, otherError)
}

func tagOf(r *result.Result, defects []Defect) tag {
	const qualified = "qualified"
	switch {
	case passedByBug(r, defects):
		return tag{"passed: bug expected", qualified}
	case r.Verdict == result.Passed && troubles(r) != "":
		return tag{"passed: failures allowed", qualified}
	}
	return tag{r.Verdict, r.Verdict}
}

// opening is the page's first screen, down to the findings.
type opening struct {
	Tag                           tag
	Headline, Qualifiers, Setting string
	Defects                       []Defect
	Unmet                         []result.Expectation
}

func (p *page) Opening() opening {
	o := opening{
		Tag: tagOf(p.Result, p.defects), Headline: headline(p.Result) + ".", Qualifiers: qualifiers(p.Result, p.defects),
		Setting: setting(p.Result), Defects: p.defects,
	}
	switch {
	case p.Plan != nil:
		o.Headline = planVerdict(p.Result) + ". " + o.Headline
	case passedByBug(p.Result, p.defects):
		o.Headline = "It passed because the bug was expected. " + o.Headline
	case p.Verdict == result.Invalid:
		o.Headline = "These figures cannot be trusted. " + o.Headline
	case p.Verdict == result.Interrupted:
		o.Headline = "These are the results so far. " + o.Headline
	}
	if p.Verdict == result.Failed {
		o.Unmet = slices.DeleteFunc(slices.Clone(p.Expectations), func(e result.Expectation) bool { return e.Met })
	}
	return o
}

func (p *page) ExpectationTable() table {
	return textTable(expectationHeader, expectationRows(p.Result))
}

func (p *page) AssumptionTable() table {
	t := table{Header: assumptionHeader}
	for _, a := range p.Assumptions {
		t.Rows = append(t.Rows, []cell{{Text: a.Message}, p.sourceCell(a.Source)})
	}
	return t
}
