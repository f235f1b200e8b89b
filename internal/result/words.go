package result

import (
	"fmt"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/input/yamlfile"
)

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

// Span writes seconds in the notation of scenarios and findings: to the second, or more finely under ten.
func Span(seconds float64) string {
	d, unit := time.Duration(seconds*float64(time.Second)), time.Second
	if d < 10*time.Second {
		unit = 10 * time.Millisecond
	}
	return yamlfile.Duration(d.Round(unit)).String()
}

// Some lists the first names, and counts the rest.
func Some(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
