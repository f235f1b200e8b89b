package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/snosim/snosim/reports"
)

// saveSuite lists a suite's scenarios, with their results.
func saveSuite(dir string, entries []reports.Entry) error {
	text, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	return reports.WriteFiles(dir, map[string]string{suiteFile: string(text)})
}

// readSuite returns nil for a folder that is not a suite's.
func readSuite(dir string) (entries []reports.Entry, err error) {
	path := filepath.Join(dir, suiteFile)
	if !exists(path) {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &entries)
	}
	if err != nil || slices.ContainsFunc(entries, func(e reports.Entry) bool { return e.Result == nil }) {
		return nil, errors.Join(fmt.Errorf("%s is damaged", path), err)
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("the suite in %s ran nothing", dir)
	}
	for i, e := range entries {
		if e.Name == "" && e.Folder != "" {
			entries[i].Defects = defectsOf(savedScenario(filepath.Join(dir, e.Folder))) // such a list records none
		}
	}
	return entries, nil
}

// suiteCode is the highest exit code of a suite's scenarios.
func suiteCode(entries []reports.Entry) (code int) {
	for _, e := range entries {
		switch {
		case e.ExitCode != exitMet:
			code = max(code, e.ExitCode)
		case !e.Ran():
			code = max(code, exitBadInput)
		default:
			code = max(code, codeOf(e.Verdict))
		}
	}
	return code
}

func (p Process) reportSuite(dir string, entries []reports.Entry) error {
	p.print(reports.SuiteSummary(entries))
	if err := reports.WriteSuite(dir, entries); err != nil {
		return failure(err)
	}
	return exitWith(suiteCode(entries))
}
