package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/expect"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/reports"
)

// savedRun is a run folder, judged.
type savedRun struct {
	*result.Review
	defects []reports.Defect
	// merged is true of the joined shards of a run.
	merged bool
}

func defectsOf(spec *plan.Spec) (defects []reports.Defect) {
	for _, name := range spec.Defects {
		if defect, known := release.Defects[string(name)]; known {
			defects = append(defects, reports.Defect{Name: string(name), Cause: defect.Cause, Signs: defect.Signs})
		}
	}
	return defects
}

func judge(dir string) (*savedRun, error) {
	file, err := history.Open(dir)
	if err != nil {
		return nil, err
	}
	record, err := change.Open(dir)
	if err != nil {
		return nil, err
	}
	merged := file.Header.WholeFleet == len(file.Header.Fleet)
	review, spec := metrics.ReviewPlan(file, record), savedScenario(dir)
	review.Backdrop = backdropOf(dir, spec, review.Result)
	return &savedRun{review, defectsOf(spec), merged}, nil
}

func (run *savedRun) summary() string {
	if run.Plan != nil {
		return reports.PlanText(run.Result)
	}
	return reports.Summary(run.Result, run.defects...)
}

// exitCode is the one with which the run ended, or its merge. A run that was killed had none, and counts as invalid.
func (run *savedRun) exitCode() int {
	if run.Damage != "" || run.merged {
		return min(exitInvalid, codeOf(run.Verdict))
	}
	return codeOf(run.Verdict)
}

// open judges a run folder's history. Where that is lost or cut short, it falls back on result.json.
func (p Process) open(dir string) (*savedRun, error) {
	run, err := judge(dir)
	if err == nil && run.Damage == "" {
		return run, nil
	}
	if err == nil {
		err = errors.New(run.Damage)
	}
	saved := savedResult(dir)
	if saved == nil && run == nil {
		return nil, err
	}
	if saved == nil {
		p.say("warning: %v; this is what could be read", err)
		return run, nil
	}
	p.say("warning: %v; the findings and figures are those of result.json", err)
	if run == nil {
		run = &savedRun{Review: &result.Review{}, defects: defectsOf(savedScenario(dir))}
	}
	run.Result = saved
	return run, nil
}

func (p Process) reportCommand() *cobra.Command {
	return &cobra.Command{
		Use: "report RUN", Short: "Judge a saved history again and rewrite its reports, or a suite's index; exit as the run did", Args: takes(1, 1),
		Example: "  snosim report runs/du-270-20260101-120000",
		RunE: func(_ *cobra.Command, args []string) error {
			entries, err := readSuite(args[0])
			if err != nil {
				return err
			}
			if entries != nil {
				return p.reportSuite(args[0], entries)
			}
			return p.report(args[0])
		},
	}
}

func (p Process) report(dir string) error {
	run, err := p.open(dir)
	if err != nil {
		return err
	}
	for _, e := range run.Expectations {
		if err := expect.Check(e.Expression); err != nil {
			p.say("warning: a new run would refuse the expectation %.120q: %v", e.Expression, err)
		}
	}
	p.print(run.summary())
	if run.Monitor == nil || run.Damage != "" && run.Verdict != metrics.Interrupted {
		return errors.New("the reports were left as they are: they say more than what is left of the history")
	}
	if err := reports.Write(dir, run.Review, run.defects...); err != nil {
		return failure(err)
	}
	return exitWith(run.exitCode())
}
