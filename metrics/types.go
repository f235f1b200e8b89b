// Package metrics judges a run from its history alone: phases, lag, findings and the verdict.
// It never learns which defects or faults were switched on.
package metrics

import "github.com/snosim/snosim/internal/result"

// The types of result.json. docs/reference.md describes every field.
type (
	// Result is the judgement of one run.
	Result = result.Result
	// Finding is one cause, with all the clusters that it holds up.
	Finding = result.Finding
	// Assumption is something that the verdict rests on, and that the input does not say.
	Assumption = result.Assumption
	// Expectation is one line of a scenario's expect, judged.
	Expectation = result.Expectation
	// Outcome is how one cluster ended.
	Outcome = result.Outcome
	// Reboots counts those of the whole fleet.
	Reboots = result.Reboots
	// RebootCause is an object for which nodes rebooted.
	RebootCause = result.RebootCause
	// Upgrade is one of a user's CGUs or group upgrades.
	Upgrade = result.Upgrade
	// Stats describes some measurements.
	Stats = result.Stats
)

// The verdicts.
const (
	Passed      = result.Passed
	Failed      = result.Failed
	Invalid     = result.Invalid
	Interrupted = result.Interrupted
)
