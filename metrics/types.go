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
	// Effect is a symptom that a finding explains.
	Effect = result.Effect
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

// The states of an Outcome, beside Failed.
const (
	Converged = result.Converged
	Stalled   = result.Stalled
)

// The states of an Upgrade.
const (
	UpgradeSucceeded = result.UpgradeSucceeded
	UpgradeTimedOut  = result.UpgradeTimedOut
	UpgradeInvalid   = result.UpgradeInvalid
	UpgradeBlocked   = result.UpgradeBlocked
	UpgradeDisabled  = result.UpgradeDisabled
	UpgradeRunning   = result.UpgradeRunning
)

// The severities of a Finding.
const (
	SeverityError   = result.Error
	SeverityWarning = result.Warning
)

// The classes of a Finding or an Effect. docs/findings.md describes them.
const (
	ClassRejected     = result.ClassRejected
	ClassStaleStatus  = result.ClassStaleStatus
	ClassReference    = result.ClassReference
	ClassOrdering     = result.ClassOrdering
	ClassConflict     = result.ClassConflict
	ClassUnmet        = result.ClassUnmet
	ClassFalseSuccess = result.ClassFalseSuccess
	ClassLifecycle    = result.ClassLifecycle
	ClassGrowth       = result.ClassGrowth
	ClassLiveness     = result.ClassLiveness
	ClassSaturation   = result.ClassSaturation
	ClassUnmodelled   = result.ClassUnmodelled
	ClassScenario     = result.ClassScenario
	ClassUnexplained  = result.ClassUnexplained
)
