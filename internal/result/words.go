package result

// The classes of finding. docs/findings.md describes them.
const (
	ClassRejected     = "rejected"
	ClassStaleStatus  = "stale-status"
	ClassReference    = "reference"
	ClassOrdering     = "ordering"
	ClassConflict     = "conflict"
	ClassUnmet        = "unmet"
	ClassFalseSuccess = "false-success"
	ClassLifecycle    = "lifecycle"
	ClassGrowth       = "growth"
	ClassLiveness     = "liveness"
	ClassSaturation   = "saturation"
	ClassUnmodelled   = "unmodelled"
	ClassScenario     = "scenario"
	ClassUnexplained  = "unexplained"
)

// All the words that a field of a Result can hold.
var (
	Classes = []string{
		ClassRejected, ClassStaleStatus, ClassReference, ClassOrdering, ClassConflict, ClassUnmet, ClassFalseSuccess,
		ClassLifecycle, ClassGrowth, ClassLiveness, ClassSaturation, ClassUnmodelled, ClassScenario, ClassUnexplained,
	}
	Severities    = []string{Error, Warning}
	ClusterStates = []string{Converged, Failed, Stalled}
	Verdicts      = []string{Passed, Failed, Invalid, Interrupted}
)
