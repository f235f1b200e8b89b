package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/reports"
)

// rateFlag reads 15% or 0.15.
type rateFlag struct{ plan.Rate }

func (r *rateFlag) Set(text string) error { return r.UnmarshalText([]byte(text)) }
func (r *rateFlag) String() string        { return fmt.Sprintf("%g%%", 100*float64(r.Rate)) }
func (*rateFlag) Type() string            { return "RATE" }

func (p Process) compareCommand() *cobra.Command {
	growth, rate := &rateFlag{0.15}, &rateFlag{}
	c := &cobra.Command{
		Use: "compare BEFORE AFTER", Short: "Compare two runs, or two suites; exit 1 on a regression", Args: takes(2, 2),
		Example: "  snosim compare runs/monday runs/tuesday --threshold 10%",
		RunE: func(_ *cobra.Command, args []string) error {
			text, regressed, err := p.compare(args[0], args[1], reports.Thresholds{Growth: float64(growth.Rate), Rate: float64(rate.Rate)})
			if err != nil {
				return err
			}
			p.print(text)
			if regressed {
				return exitWith(exitNotMet)
			}
			return nil
		},
	}
	c.Flags().Var(growth, "threshold", "how much a time, a write count or a size may grow")
	c.Flags().Var(rate, "rate-threshold", "how much a failure rate may rise, as a share of the fleet")
	return c
}

func (p Process) compare(beforeDir, afterDir string, limit reports.Thresholds) (text string, regressed bool, err error) {
	before, beforeIsSuite, beforeErr := p.results(beforeDir)
	after, afterIsSuite, afterErr := p.results(afterDir)
	switch {
	case beforeErr != nil || afterErr != nil:
		err = errors.Join(beforeErr, afterErr)
	case beforeIsSuite && afterIsSuite:
		text, regressed = reports.CompareSuites(before, after, limit)
	case len(before) == 1 && len(after) == 1:
		text, regressed = reports.Compare(before[0].Result, after[0].Result, limit)
	default:
		err = fmt.Errorf("one of %s and %s is a suite, and the other a single run: give two runs, or two suites", beforeDir, afterDir)
	}
	return text, regressed, err
}

func (p Process) results(dir string) (entries []reports.Entry, isSuite bool, err error) {
	entries, err = readSuite(dir)
	if entries != nil || err != nil {
		return entries, true, err
	}
	run, err := p.open(dir)
	if err != nil {
		return nil, false, err
	}
	return []reports.Entry{{Result: run.Result}}, false, nil
}
