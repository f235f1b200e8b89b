package reports

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

// Entry is one scenario of a suite. One that could not be run has a Result with only a name, a verdict and a reason.
type Entry struct {
	// Folder is its run folder within the suite's.
	Folder string
	*result.Result
}

// NotRun returns the entry of a scenario that could not be run.
func NotRun(name string, err error) Entry {
	return Entry{Result: &result.Result{Scenario: name, Verdict: result.Invalid, Reason: err.Error()}}
}

var suiteHeader = []string{"scenario", "verdict", "clusters", "wall time", "note"}

func (e Entry) cells() []string {
	note := e.Reason
	for _, expectation := range e.Expectations {
		if !expectation.Met && note == "" {
			note = "not met: " + expectation.Expression
		}
	}
	if e.Verdict == result.Failed && len(e.Findings) > 0 && e.Findings[0].Severity == result.Error {
		note = e.Findings[0].Message
	}
	return []string{e.Scenario, e.Verdict, headline(e.Result), span(e.WallSeconds), fmt.Sprintf("%.200s", note)}
}

func suiteRows(entries []Entry) (rows [][]string, total string) {
	passed := 0
	for _, e := range entries {
		if rows = append(rows, e.cells()); e.Verdict == result.Passed {
			passed++
		}
	}
	return rows, fmt.Sprintf("%d of %s passed", passed, plural(len(entries), "scenario"))
}

// SuiteSummary is what a suite prints at its end.
func SuiteSummary(entries []Entry) string {
	rows, total := suiteRows(entries)
	return paragraphs(Table(suiteHeader, rows), total+".\n")
}

// WriteSuite writes a suite's index page, summary and JUnit file. The page also shows each .txt file in the folder.
func WriteSuite(dir string, entries []Entry) error {
	type row struct {
		Link, Verdict string
		Cells         []string
	}
	rows, total := suiteRows(entries)
	page := struct {
		Title  string
		Header []string
		Rows   []row
		Notes  []detail
	}{Title: total, Header: suiteHeader}
	var suites []junitSuite
	for i, e := range entries {
		r := row{Verdict: e.Verdict, Cells: rows[i]}
		if e.Folder != "" {
			r.Link = url.PathEscape(e.Folder) + "/report.html"
		}
		page.Rows, suites = append(page.Rows, r), append(suites, junitSuiteOf(e.Result))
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
	return writeFiles(dir, map[string]string{"index.html": index.String(), "junit.xml": junit(suites...), "summary.md": "## " + total + "\n\n" + markdownTable(suiteHeader, rows)})
}
