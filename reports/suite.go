package reports

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

// Entry is one scenario of a suite. One that could not be run has a Result with only a name, a verdict and a reason.
type Entry struct {
	// Folder is its run folder within the suite's, or empty if it has none.
	Folder string
	*result.Result
	// Name is what its folder is or would be called, and ExitCode what it would have exited with alone. Either may not be recorded.
	Name     string   `json:",omitempty"`
	ExitCode int      `json:",omitempty"`
	Defects  []Defect `json:",omitempty"`
}

// NotRun returns the entry of a scenario that could not be run.
func NotRun(name string, err error) Entry {
	return Entry{Result: &result.Result{Scenario: name, Verdict: result.Invalid, Reason: err.Error()}}
}

// Ran reports whether the scenario was run and judged.
func (e Entry) Ran() bool { return e.FormatVersion != 0 }

var suiteHeader = []string{"scenario", "verdict", "clusters", "wall time", "assumptions", "note"}

func (e Entry) note() string {
	if e.Verdict == result.Passed {
		return caveat(e.Result, e.Defects)
	}
	note := e.Reason
	for _, expectation := range e.Expectations {
		if !expectation.Met && note == "" {
			note = "not met: " + expectation.Expression
		}
	}
	if e.Verdict == result.Failed && len(e.Findings) > 0 && e.Findings[0].Severity == result.Error {
		note = e.Findings[0].Message
	}
	return note
}

func (e Entry) cells() []string {
	assumptions := "-"
	if e.Assumptions != nil {
		assumptions = strconv.Itoa(len(e.Assumptions))
	}
	clusters, wallTime := "did not run", "-"
	if e.Ran() {
		clusters, wallTime = headline(e.Result), span(e.WallSeconds)
	}
	return []string{e.Scenario, e.Verdict, clusters, wallTime, assumptions, fmt.Sprintf("%.200s", e.note())}
}

func suiteRows(entries []Entry) (rows [][]string, total string) {
	passed := 0
	for _, e := range entries {
		rows = append(rows, e.cells())
		if e.Verdict == result.Passed {
			passed++
		}
	}
	return rows, fmt.Sprintf("%d of %s passed", passed, plural(len(entries), "scenario"))
}

func suiteQualifiers(entries []Entry) string {
	var all tally
	for _, e := range entries {
		if e.Ran() {
			all.add(e.Result, e.Defects)
		}
	}
	return all.qualifiers("scenario")
}

// SuiteSummary is what a suite prints at its end.
func SuiteSummary(entries []Entry) string {
	rows, total := suiteRows(entries)
	return paragraphs(line(suiteQualifiers(entries))+"\n", Table(suiteHeader, rows), total+".\n")
}

// ExplainSuite returns the findings and assumptions of each of a suite's scenarios.
func ExplainSuite(entries []Entry) string {
	_, total := suiteRows(entries)
	parts := []string{line(total+". "+suiteQualifiers(entries)) + "\n"}
	for _, e := range entries {
		parts = append(parts, Explain(e.Result, e.Defects...))
	}
	return paragraphs(parts...)
}

// indexRow is a scenario's line on the index page.
type indexRow struct {
	Scenario cell
	Tag      tag
	Rest     []labelledCell
}

func (e Entry) indexRow() indexRow {
	row := indexRow{Scenario: cell{Text: e.Scenario}, Tag: tagOf(e.Result, e.Defects)}
	cells := e.cells()
	if e.Ran() {
		row.Scenario.Link = "./" + url.PathEscape(e.Folder) + "/report.html"
	} else {
		cells[len(cells)-1] = e.note() // whole, for it has no page of its own
	}
	for i := 2; i < len(cells); i++ {
		row.Rest = append(row.Rest, labelledCell{suiteHeader[i], cell{Text: cells[i]}})
	}
	return row
}

// WriteSuite writes a suite's index page, summary and JUnit file. The page also shows each .txt file in the folder.
func WriteSuite(dir string, entries []Entry) error {
	rows, total := suiteRows(entries)
	page := struct {
		Title, Qualifiers string
		Header            []string
		Rows              []indexRow
		Notes             []detail
	}{Title: total, Qualifiers: suiteQualifiers(entries), Header: suiteHeader}
	var suites []junitSuite
	for _, e := range entries {
		page.Rows = append(page.Rows, e.indexRow())
		suites = append(suites, junitSuiteOf(e.Result, e.Defects))
	}
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if name, isNote := strings.CutSuffix(file.Name(), ".txt"); isNote {
			text, _ := os.ReadFile(filepath.Join(dir, file.Name())) // an unreadable note shows as empty
			page.Notes = append(page.Notes, detail{name, string(text)})
		}
	}
	var index strings.Builder
	if err == nil {
		err = pages.ExecuteTemplate(&index, "index.html", page)
	}
	if err != nil {
		return err
	}
	summary := "## " + total + ". " + escaped(page.Qualifiers) + "\n\n" + markdownTable(suiteHeader, rows)
	return WriteFiles(dir, map[string]string{"index.html": index.String(), "junit.xml": junit(suites...), "summary.md": summary})
}
