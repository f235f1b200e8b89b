package metrics

import (
	"slices"

	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/expect"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/diagnose"
	"github.com/snosim/snosim/metrics/internal/judge"
	"github.com/snosim/snosim/metrics/internal/rehearsed"
)

// Judge folds a history into a Result. A run feeds it as it goes, to know when it may end; a saved
// history fed to a new one gives the same Result. It is for snosim's own packages, one goroutine at a time.
type Judge struct {
	run *judge.Run
	// change is nil unless the run rehearsed one.
	change *change.Record
}

// NewJudge starts on a history.
func NewJudge(header *history.Header) *Judge { return &Judge{run: judge.New(header)} }

// Add takes the next record.
func (j *Judge) Add(r history.Record) { j.run.Add(r) }

// Progress tells how the run stands. Call it between instants.
func (j *Judge) Progress() history.Progress { return j.run.Progress() }

// ProgressAt tells how the run stands at a time up to which every record has been added.
func (j *Judge) ProgressAt(now history.Time) history.Progress {
	j.run.Advance(now)
	return j.run.Progress()
}

// Doubts reports whether the closing look at a cluster should cover its Compliant policies too.
func (j *Judge) Doubts(cluster string) bool { return j.run.Cluster(cluster).Doubted }

// Deadlocked reports whether the cluster's policies were fighting without end at the last Progress.
func (j *Judge) Deadlocked(cluster string) bool { return j.run.Deadlocked(cluster) }

// LastNews returns when a cluster that is not deadlocked was last heard of.
func (j *Judge) LastNews() history.Time { return j.run.LastNews }

// Result judges what has been added. Without an end record the run counts as interrupted.
func (j *Judge) Result() *Result { return resultOf(j.run, j.change) }

// Review judges a saved history again, and keeps what the reports show. It is for snosim's own packages.
func Review(file *history.File) *result.Review { return ReviewPlan(file, nil) }

func resultOf(run *judge.Run, record *change.Record) *Result {
	r := run.Figures()
	r.Reboots = run.Reboots(diagnose.ReplaceName)
	r.Findings = diagnose.Findings(run, r)
	r.Assumptions = diagnose.Assumptions(run, r.Findings)
	rehearsed.Judge(run, record, r)
	r.Expectations = expect.Judge(rehearsed.Expected(run.Header.Expect, record), r)
	failAsShardsDid(r.Expectations, run.Footer)
	switch {
	case r.Verdict != "": // invalid or interrupted
	case slices.ContainsFunc(r.Expectations, func(e Expectation) bool { return !e.Met }):
		r.Verdict = Failed
	default:
		r.Verdict = Passed
	}
	return r
}
