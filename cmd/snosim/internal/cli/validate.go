package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/reports"
)

func (p Process) validateCommand() *cobra.Command {
	var s settings
	c := &cobra.Command{
		Use: "validate NAME|FILE|FOLDER...", Args: takes(1, -1),
		Short:   "Check scenarios, with their policies and templates, without running them; exit 1 if a run is sure to have an error finding",
		Example: "  snosim validate rollout.yaml\n  snosim validate scenarios/\n  snosim validate du-270 --policies ./policies",
		RunE: func(_ *cobra.Command, args []string) error {
			code := exitMet
			for _, arg := range args {
				if isSuite(arg) {
					code = max(code, p.validateSuite(&s, arg))
				} else {
					code = max(code, p.validate(&s, arg))
				}
			}
			return exitWith(code)
		},
	}
	s.register(c)
	return c
}

func (p Process) validateSuite(s *settings, dir string) (code int) {
	paths, err := p.scenarioFiles(dir)
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s holds no scenario (to check a folder of policies: snosim validate du-current --policies %s)", dir, commandLine(dir))
	}
	if err != nil {
		p.say("%v", err)
		return exitBadInput
	}
	for _, path := range paths {
		code = max(code, p.validate(s, path))
	}
	return code
}

func (p Process) validate(s *settings, name string) int {
	scenario, err := s.load(name)
	if err != nil {
		p.say("%v", err)
		return exitBadInput
	}
	return p.showLoaded(name, plan.Open(scenario.Plan))
}

// showLoaded prints what loading found and supplied, and returns the exit code that follows from it.
func (p Process) showLoaded(name string, loaded *plan.Plan) int {
	for _, warning := range loaded.Warnings {
		p.say("warning: %s", warning)
	}
	state, code := "ok", exitMet
	if slices.ContainsFunc(loaded.Remarks, func(r plan.Remark) bool { return r.Error }) {
		state, code = "has errors", exitNotMet
	}
	title := fmt.Sprintf("%s: %s (%d clusters, %d objects for the hub, deadline %s)", name, state, len(loaded.Members), len(loaded.Manifests), loaded.Deadline)
	var findings []result.Finding
	for _, r := range loaded.Remarks {
		f := result.Finding{Class: r.Class, Severity: result.Warning, Message: r.Message, Try: r.Try, Object: r.Object, Field: r.Field, Source: r.At.String()}
		if r.Error {
			f.Severity = result.Error
		}
		findings = append(findings, f)
	}
	var assumptions []result.Assumption
	for _, s := range loaded.Supplied {
		assumptions = append(assumptions, result.Assumption{Message: s.Message, Source: s.At.String()})
	}
	p.print(reports.Validation(title, findings, assumptions))
	return code
}
