package review

import (
	"fmt"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/diagnose"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// refusalEvents tells of a refusal at its first time, and then of its end. One that is worth a retry
// is recorded only at its end, so that record gives both.
func refusalEvents(run *judge.Run, r *history.Refused) (events []result.Event) {
	// Each stage policy's dry run is refused until that stage's turn.
	outOfTurn := r.Object.Kind == api.ImageBasedUpgrade.Name && api.EnforcesPolicies(r.Writer)
	minor := outOfTurn || run.IsCopy(r.Policy)
	add := func(at history.Time, text string) {
		events = append(events, result.Event{At: at.Seconds(), Text: text, Minor: minor})
	}
	switch {
	case r.Count == 0 && r.State != history.Overcome:
		add(r.T, diagnose.DescribeRefusal(*r))
		return events
	case r.Retryable():
		add(r.First, diagnose.DescribeRefusal(*r))
	}
	request := r.Writer + "'s " + diagnose.RequestOf(*r)
	switch {
	case r.State == history.Overcome && r.Count > 1:
		add(r.T, fmt.Sprintf("%s got through, after %d refusals", request, r.Count))
	case r.State == history.Overcome:
		add(r.T, request+" got through")
	case r.Count > 1:
		add(r.Last, fmt.Sprintf("%s was refused for the last of %d times", request, r.Count))
	}
	return events
}
