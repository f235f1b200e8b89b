package metrics

import (
	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/judge"
	"github.com/snosim/snosim/metrics/internal/rehearsed"
	"github.com/snosim/snosim/metrics/internal/review"
)

// Plan is what a change of the policies did to a fleet.
type Plan = result.Plan

// Standing tells how far a cluster has come with its policies. Call it between instants.
func (j *Judge) Standing(cluster string) change.Standing { return rehearsed.Standing(j.run, cluster) }

// Rehearsed takes the record of the change that the run rehearsed.
func (j *Judge) Rehearsed(record *change.Record) { j.change = record }

// ReviewPlan is Review for a run that may have rehearsed a change. It is for snosim's own packages.
func ReviewPlan(file *history.File, record *change.Record) *result.Review {
	return review.Of(file, func(run *judge.Run) *Result { return resultOf(run, record) })
}
