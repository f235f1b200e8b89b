package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/snosim/snosim/internal/result"
)

// SweepRun is one run of a sweep. Result is nil if it was not finished.
type SweepRun struct {
	Variant, Command string
	Seed             int64
	Result           *result.Result
	Defects          []Defect
}

// Sweep is what many runs add up to; it is also the format of sweep.json.
type Sweep struct {
	Variants []sweepVariant `json:"variants"`
	Findings []sweepFinding `json:"findings"`
	// Failures has the command of each run that did not pass.
	Failures []string `json:"failures"`
	// Unfinished counts the runs that an interrupt cut short or kept from starting. No other figure includes them.
	Unfinished int `json:"unfinished"`
	// Assumptions has those of all the runs, each once.
	Assumptions []result.Assumption `json:"assumptions"`

	tally tally
}

type sweepVariant struct {
	Setting  string              `json:"setting,omitempty"`
	Runs     int                 `json:"runs"`
	Passed   int                 `json:"passed"`
	Clusters int                 `json:"clusters"`
	Rates    map[string]interval `json:"failureRates"`
}

// interval is a rate with its 95% confidence interval.
type interval struct {
	Rate float64 `json:"rate"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

type sweepFinding struct {
	Class     string `json:"class"`
	Severity  string `json:"severity"`
	Message   string `json:"message"`
	Runs      int    `json:"runs"`
	Clusters  int    `json:"clusters"`
	Reproduce string `json:"reproduce"`
}

var stages = [...]string{"install", "join", "policy", "overall"}

// NewSweep adds up runs, which are grouped by variant.
func NewSweep(runs []SweepRun) *Sweep {
	planned := len(runs)
	runs = slices.DeleteFunc(slices.Clone(runs), func(run SweepRun) bool { return run.Result == nil })
	s := &Sweep{Findings: []sweepFinding{}, Failures: []string{}, Unfinished: planned - len(runs)}
	var rates [len(stages)][]float64
	for i, run := range runs {
		if i == 0 || run.Variant != runs[i-1].Variant {
			s.Variants, rates = append(s.Variants, sweepVariant{Setting: run.Variant, Rates: map[string]interval{}}), [len(stages)][]float64{}
		}
		v, r := &s.Variants[len(s.Variants)-1], run.Result
		v.Runs++
		v.Clusters += r.Clusters.Total
		if r.Verdict == result.Passed {
			v.Passed++
		} else {
			s.Failures = append(s.Failures, run.Command)
		}
		for stage, rate := range [...]float64{r.FailureRates.Install, r.FailureRates.Join, r.FailureRates.Policy, r.FailureRates.Overall} {
			if rates[stage] = append(rates[stage], rate); i == len(runs)-1 || runs[i+1].Variant != run.Variant {
				v.Rates[stages[stage]] = estimate(rates[stage], v.Clusters)
			}
		}
		s.addFindings(run)
		s.tally.add(r, run.Defects)
	}
	s.Assumptions = append([]result.Assumption{}, s.tally.assumptions...)
	slices.SortStableFunc(s.Findings, func(a, b sweepFinding) int { return cmp.Or(cmp.Compare(a.Severity, b.Severity), b.Clusters-a.Clusters) })
	return s
}

func (s *Sweep) addFindings(run SweepRun) {
	for _, f := range run.Result.Findings {
		at := slices.IndexFunc(s.Findings, func(known sweepFinding) bool { return known.Message == f.Message && known.Severity == f.Severity })
		if at < 0 {
			at = len(s.Findings)
			s.Findings = append(s.Findings, sweepFinding{Class: f.Class, Severity: f.Severity, Message: f.Message, Reproduce: run.Command})
		}
		s.Findings[at].Runs++
		s.Findings[at].Clusters += f.Clusters
	}
}

// estimate gives Wilson's interval over all clusters. Where the runs differ more than independent
// clusters would, as after a hub outage, the clusters count for correspondingly fewer.
func estimate(rates []float64, clusters int) interval {
	const z = 1.96
	runs, n, p, squares := float64(len(rates)), float64(clusters), 0.0, 0.0
	for _, rate := range rates {
		p += rate / runs
	}
	for _, rate := range rates {
		squares += (rate - p) * (rate - p)
	}
	if p = min(p, 1); squares > 1e-12 {
		n = min(n, p*(1-p)/(squares/(runs-1)/runs))
	}
	centre, radius := (p+z*z/(2*n))/(1+z*z/n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))/(1+z*z/n)
	return interval{p, max(0, centre-radius), min(1, centre+radius)}
}

func (s *Sweep) firstLine() string {
	passed, runs := 0, s.Unfinished
	for _, v := range s.Variants {
		passed += v.Passed
		runs += v.Runs
	}
	total := fmt.Sprintf("%d of %s passed", passed, plural(runs, "run"))
	if s.Unfinished > 0 {
		total += fmt.Sprintf(", and %d did not finish", s.Unfinished)
	}
	return line(total+". "+s.tally.qualifiers("run")) + "\n"
}

func (s *Sweep) String() string {
	var rows [][]string
	for _, v := range s.Variants {
		row := []string{cmp.Or(v.Setting, "as given"), fmt.Sprintf("%d of %d", v.Passed, v.Runs), fmt.Sprint(v.Clusters)}
		for _, stage := range stages {
			rate := v.Rates[stage]
			row = append(row, fmt.Sprintf("%.2f%% (%.2f-%.2f)", 100*rate.Rate, 100*rate.Low, 100*rate.High))
		}
		rows = append(rows, row)
	}
	parts := []string{s.firstLine(), "Failure rates, with 95% confidence intervals:\n" + Table(append([]string{"setting", "passed", "clusters"}, stages[:]...), rows)}
	for _, f := range s.Findings {
		parts = append(parts, fmt.Sprintf("%s (%s, %s in %s): %s\n  %s\n", f.Severity, f.Class, plural(f.Clusters, "cluster"), plural(f.Runs, "run"), line(f.Message), line(f.Reproduce)))
	}
	parts = append(parts, assumptionList(s.Assumptions))
	if len(s.Failures) > 0 {
		parts = append(parts, fmt.Sprintf("%s did not pass. The first:\n  %s\n", plural(len(s.Failures), "run"), line(s.Failures[0])))
	}
	return paragraphs(parts...)
}
