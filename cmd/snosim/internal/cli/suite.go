package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/reports"
	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim"
)

// suiteFile lists a suite's scenarios, with their results.
const suiteFile = "suite.json"

var looksLikeScenario = regexp.MustCompile(`(?im)snosim/v\d|^\s*"?kind"?\s*:\s*["']?scenario\b`)

// scenarioFiles returns the scenarios under a folder. It goes by their text, so that a broken one is not passed over.
func scenarioFiles(dir string) ([]string, error) {
	var files manifest.Files
	isOutput := func(path string) bool {
		return path != dir && (exists(filepath.Join(path, "result.json")) || exists(filepath.Join(path, suiteFile)))
	}
	paths, err := files.Walk(dir, isOutput)
	return slices.DeleteFunc(paths, func(path string) bool {
		content, err := files.Bytes(path)
		return files.IsDir(path) || err == nil && !looksLikeScenario.Match(yamlfile.Text(content))
	}), err
}

// isSuite tells a folder of scenarios from a built-in scenario whose run folder has its name.
func isSuite(name string) bool {
	return manifest.Files{}.IsDir(name) && !slices.ContainsFunc(scenarios.Catalog(), func(e scenarios.Entry) bool { return e.Name == name })
}

func (p Process) runSuite(ctx context.Context, f *runFlags, source string) error {
	paths, err := scenarioFiles(source)
	if err != nil || len(paths) == 0 || f.hold {
		return errors.Join(err, fmt.Errorf("%s must hold a scenario, and --hold is for one scenario; for a folder of policies, see snosim init", source))
	}
	dir, _, err := f.make("suite")
	if err != nil {
		return err
	}
	var entries []reports.Entry
	code := exitMet
	for _, path := range paths {
		relative, _ := filepath.Rel(source, path) // it is under it
		name := strings.TrimSuffix(relative, filepath.Ext(relative))
		if slices.Contains(f.skip, filepath.Base(name)) || ctx.Err() != nil {
			continue
		}
		p.say("== %s", path)
		sub := fileName(name)
		for slices.ContainsFunc(entries, func(e reports.Entry) bool { return e.Folder == sub }) {
			sub += "_"
		}
		entry, own := p.runEntry(ctx, f, path, &folder{filepath.Join(dir, sub), f.overwrite})
		entries, code = append(entries, entry), max(code, own)
	}
	text, err := json.Marshal(entries)
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, suiteFile), text, 0o644), reports.WriteSuite(dir, entries)); err != nil {
		return failure(err)
	}
	if p.print(reports.SuiteSummary(entries) + reports.Plain("Reports are in "+dir+", from index.html.\n")); ctx.Err() != nil {
		code = exitInterrupted
	}
	return exitWith(code)
}

func (p Process) runEntry(ctx context.Context, f *runFlags, path string, into *folder) (reports.Entry, int) {
	notRun := func(err error, code int) (reports.Entry, int) {
		p.say("%v", err)
		return reports.NotRun(path, err), code
	}
	scenario, err := f.load(path)
	if err != nil {
		return notRun(err, exitBadInput)
	}
	dir, undo, err := into.make(scenario.Name)
	if err != nil {
		return notRun(err, exitBadInput)
	}
	defer undo()
	result, err := p.runOne(ctx, f, scenario, dir, func(*metrics.Result) {})
	if sim.BadInput(err) {
		return notRun(err, exitBadInput)
	} else if err != nil {
		return notRun(err, exitInvalid)
	}
	result.Outcomes = nil // the run's own folder has them
	return reports.Entry{Folder: filepath.Base(dir), Result: result}, codeOf(result.Verdict)
}

// readSuite returns nil for a folder that is not a suite's.
func readSuite(dir string) (entries []reports.Entry, err error) {
	text, err := os.ReadFile(filepath.Join(dir, suiteFile))
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &entries)
	}
	if err != nil || slices.ContainsFunc(entries, func(e reports.Entry) bool { return e.Result == nil }) {
		return nil, errors.Join(fmt.Errorf("%s is damaged", filepath.Join(dir, suiteFile)), err)
	}
	return entries, nil
}
