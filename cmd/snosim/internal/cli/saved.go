package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/reports"
)

// rewrite judges a run folder's history, and writes its reports.
func rewrite(dir string) (*result.Review, error) {
	file, err := history.Open(dir)
	if err != nil {
		return nil, err
	}
	review := metrics.Review(file)
	return review, reports.Write(dir, review)
}

// open judges a run folder's history. Where that is lost or cut short, it falls back on result.json.
func (p Process) open(dir string) (*result.Review, error) {
	file, err := history.Open(dir)
	var review *result.Review
	if err == nil {
		if review = metrics.Review(file); review.Damage == "" {
			return review, nil
		}
		err = errors.New(review.Damage)
	}
	saved := &result.Result{}
	if text, readErr := os.ReadFile(filepath.Join(dir, "result.json")); readErr == nil && json.Unmarshal(text, saved) == nil && saved.FormatVersion == history.FormatVersion {
		if p.say("warning: %v; the findings and figures are those of result.json", err); review == nil {
			review = &result.Review{}
		}
		review.Result = saved
	} else if review == nil {
		return nil, err
	} else {
		p.say("warning: %v; this is what could be read", err)
	}
	return review, nil
}

func (p Process) explainCommand() *cobra.Command {
	var everyHop bool
	c := &cobra.Command{
		Use: "explain RUN [CLUSTER]", Short: "Show a run's findings, or one cluster's timeline, policies and differing fields", Args: takes(1, 2),
		Example: "  snosim explain runs/du-270-20260101-120000\n  snosim explain runs/du-270-20260101-120000 sno00270 --all",
		RunE: func(_ *cobra.Command, args []string) error {
			review, err := p.open(args[0])
			if err != nil {
				return err
			}
			if len(args) == 1 {
				p.print(reports.Explain(review.Result))
				return nil
			}
			var names []string
			for i := range review.Fleet {
				if names = append(names, review.Fleet[i].Cluster); review.Fleet[i].Cluster == args[1] {
					p.print(reports.ExplainCluster(review, &review.Fleet[i], everyHop))
					return nil
				}
			}
			return yamlfile.Problems{{Cause: fmt.Sprintf("the run's history has no cluster %q", args[1]), Hint: yamlfile.Suggest(args[1], names)}}
		},
	}
	c.Flags().BoolVar(&everyHop, "all", false, "show every hop of every status, and TALM's copies")
	return c
}

func (p Process) reportCommand() *cobra.Command {
	return &cobra.Command{
		Use: "report RUN", Short: "Judge a saved history again and rewrite its reports, or a suite's index", Args: takes(1, 1),
		Example: "  snosim report runs/du-270-20260101-120000",
		RunE: func(_ *cobra.Command, args []string) error {
			if entries, err := readSuite(args[0]); entries != nil || err != nil {
				p.print(reports.SuiteSummary(entries))
				return errors.Join(err, reports.WriteSuite(args[0], entries))
			}
			review, err := p.open(args[0])
			if err != nil {
				return err
			}
			if p.print(reports.Summary(review.Result)); review.Monitor == nil || review.Damage != "" && review.Verdict != metrics.Interrupted {
				return errors.New("the reports were left as they are: they say more than what is left of the history")
			}
			if err := reports.Write(args[0], review); err != nil {
				return failure(err)
			}
			if review.Verdict == metrics.Interrupted { // the run was, and not this command
				return exitWith(exitInvalid)
			}
			return exitWith(codeOf(review.Verdict))
		},
	}
}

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
			before, err := p.results(args[0])
			after, afterErr := p.results(args[1])
			if err = errors.Join(err, afterErr); err != nil {
				return err
			}
			code := exitMet
			for _, entry := range after {
				at := slices.IndexFunc(before, func(e reports.Entry) bool { return e.Folder == entry.Folder || len(before)+len(after) == 2 })
				if len(after) > 1 {
					p.print("\n== " + reports.Plain(entry.Scenario) + "\n")
				}
				if at < 0 {
					p.print("There is no earlier run of it.\n")
					continue
				}
				text, regressed := reports.Compare(before[at].Result, entry.Result, reports.Thresholds{Growth: float64(growth.Rate), Rate: float64(rate.Rate)})
				if p.print(text); regressed {
					code = exitNotMet
				}
			}
			return exitWith(code)
		},
	}
	c.Flags().Var(growth, "threshold", "how much a time, a write count or a size may grow")
	c.Flags().Var(rate, "rate-threshold", "how much a failure rate may rise, as a share of the fleet")
	return c
}

func (p Process) results(dir string) ([]reports.Entry, error) {
	if entries, err := readSuite(dir); entries != nil || err != nil {
		return entries, err
	}
	review, err := p.open(dir)
	if err != nil {
		return nil, err
	}
	return []reports.Entry{{Result: review.Result}}, nil
}

func (p Process) mergeCommand() *cobra.Command {
	var into folder
	c := &cobra.Command{
		Use: "merge RUN... --out FOLDER", Short: "Join the run folders of a run's shards into one", Args: takes(1, -1),
		Example: "  snosim merge results/shard-* --out results/all",
		RunE:    func(_ *cobra.Command, args []string) error { return p.merge(args, &into) },
	}
	into.register(c, "the merged run's `FOLDER` (default: a new one under runs/)")
	return c
}

func (p Process) merge(dirs []string, into *folder) error {
	var files []*history.File
	for _, dir := range dirs {
		file, err := history.Open(dir)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	records, err := history.Merge(files)
	if err != nil {
		return err
	}
	dir, _, err := into.make(files[0].Header.Scenario)
	if err != nil {
		return err
	}
	writer, err := history.Create(dir)
	if err != nil {
		return failure(err)
	}
	writer.Write(records...)
	if scenario, readErr := os.ReadFile(filepath.Join(dirs[0], "scenario.yaml")); readErr == nil {
		err = os.WriteFile(filepath.Join(dir, "scenario.yaml"), scenario, 0o644)
	}
	if err = errors.Join(err, writer.Close()); err != nil {
		return failure(err)
	}
	review, err := rewrite(dir)
	if err != nil {
		return failure(err)
	}
	p.print(reports.Summary(review.Result))
	return exitWith(min(exitInvalid, codeOf(review.Verdict)))
}
