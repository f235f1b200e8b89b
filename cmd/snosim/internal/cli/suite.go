package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/reports"
	"github.com/snosim/snosim/scenarios"
)

// suite is a folder of scenarios on its way to being run.
type suite struct {
	dir    string
	inputs []string
	// Each entry stands for its member from the start, so that a suite that is cut short misses none.
	members []member
	entries []reports.Entry
}

// member is a scenario that is ready to run, or the reason why it is not.
type member struct {
	path     string
	scenario *scenarios.Scenario
	err      error
}

func (p Process) runSuite(ctx context.Context, f *runFlags, source string) error {
	s, err := p.loadSuite(ctx, f, source)
	if err != nil {
		return err
	}
	dir, undo, err := f.make("suite", ofSuite, s.inputs)
	if err != nil {
		return err
	}
	defer undo()
	s.dir = dir
	for i := range s.members {
		if ctx.Err() != nil {
			s.entries[i].ExitCode = exitInterrupted
			continue
		}
		p.say("== %s", s.members[i].path)
		if err := p.runMember(ctx, f, s, i); err != nil {
			return failure(err)
		}
	}
	if err := saveSuite(dir, s.entries); err != nil {
		return failure(err)
	}
	if err := reports.WriteSuite(dir, s.entries); err != nil {
		return failure(err)
	}
	p.print(reports.SuiteSummary(s.entries) + reports.Plain("Reports are in "+dir+", from index.html.\n"))
	return exitWith(suiteCode(s.entries))
}

// loadSuite loads every scenario before any runs, to know all the inputs.
func (p Process) loadSuite(ctx context.Context, f *runFlags, source string) (*suite, error) {
	if f.hold {
		return nil, errors.New("--hold is for one scenario, and not for a folder")
	}
	all, err := p.scenarioFiles(source)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("nothing to run: %s must hold a scenario; for a folder of policies, see snosim init", source)
	}
	paths, err := p.unskipped(source, all, f.skip)
	if err != nil {
		return nil, err
	}
	s := &suite{inputs: append(all, f.Kubeconfig)}
	for _, path := range paths {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		scenario, err := p.loadToRun(f, path)
		s.add(member{path, scenario, err}, fileName(nameIn(source, path)))
	}
	return s, nil
}

func (s *suite) add(m member, name string) {
	for slices.ContainsFunc(s.entries, func(e reports.Entry) bool { return e.Name == name }) {
		name += "_"
	}
	waiting := &metrics.Result{Scenario: m.path, Verdict: metrics.Interrupted, Reason: "the suite ended before it was judged"}
	s.entries = append(s.entries, reports.Entry{Name: name, Result: waiting, ExitCode: exitInvalid})
	s.members = append(s.members, m)
	if m.err == nil {
		s.inputs = append(s.inputs, inputsOf(m.path, m.scenario)...)
	} else {
		s.inputs = append(s.inputs, extended(m.path)...)
	}
}

// runMember fills in a member's entry. It returns only an error that ends the whole suite.
func (p Process) runMember(ctx context.Context, f *runFlags, s *suite, i int) error {
	m, entry := s.members[i], &s.entries[i]
	s.members[i].scenario = nil // its memory is not needed after this run
	notRun := func(err error) {
		p.say("%v", err)
		entry.Result, entry.ExitCode = reports.NotRun(m.path, err).Result, exitOf(ctx, err).code
	}
	if m.err != nil {
		notRun(m.err)
		return nil
	}
	into := &folder{filepath.Join(s.dir, entry.Name), f.overwrite}
	dir, undo, err := into.make(entry.Name, ofRun, s.inputs, f.Dump...)
	if err != nil {
		notRun(err)
		return nil
	}
	defer undo()
	entry.Folder = entry.Name
	if err := saveSuite(s.dir, s.entries); err != nil { // in case of a kill
		return err
	}
	run, err := p.runOne(ctx, f, m.scenario, dir, func(*savedRun) {})
	if err != nil && run != nil && run.Verdict == metrics.Invalid { // its own reason says more than a clean-up that then failed
		p.say("%v", err)
	} else if err != nil {
		notRun(err)
		return nil
	}
	run.Outcomes = nil // the run's own folder has them
	entry.Result, entry.Defects, entry.ExitCode = run.Result, run.defects, run.exitCode()
	return nil
}
