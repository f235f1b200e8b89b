package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// The classes of finding, by short names.
const (
	rejected     = result.ClassRejected
	staleStatus  = result.ClassStaleStatus
	lifecycle    = result.ClassLifecycle
	growth       = result.ClassGrowth
	liveness     = result.ClassLiveness
	reference    = result.ClassReference
	ordering     = result.ClassOrdering
	conflict     = result.ClassConflict
	unmet        = result.ClassUnmet
	falseSuccess = result.ClassFalseSuccess
	saturation   = result.ClassSaturation
	unmodelled   = result.ClassUnmodelled
	unexplained  = result.ClassUnexplained
	advice       = result.ClassScenario
)

// symptom is a finding as one cluster shows it. Those with one class and message are one finding,
// so a message holds nothing that differs between clusters but their name and what varies; Evidence may.
type symptom struct {
	result.Finding
	at history.Time
	// shared: other policies of the cluster that show it have the same cause.
	shared bool
	// varies is the part of the message, if any, that may hold values of each cluster's own.
	varies string
	// rank orders the causes of one policy's mismatches: the lowest is the deepest.
	rank int
	// mendable: nothing is wrong but that the policy is not being enforced.
	mendable bool
	// follows: it is listed after the errors that may be its cause.
	follows bool
	// comesLast: it is a warning about what may well be meant.
	comesLast bool
	// blameless: the policy is not at fault. It waits for another, or is well again.
	blameless bool
	// settled: it is the whole story. Nothing is blamed for it, and a fault in itself takes no effects.
	settled bool
	// beside is a second cause in the same policy, which mending this one would leave.
	beside *symptom
	// located: its object, policy and source are those at fault, not those of the policy that it holds up.
	located bool
	// agent is the one whose log may say more, and refusal the one that the message quotes, if any.
	agent   string
	refusal *history.Refused
}

func cause(class string, at history.Time, format string, args ...any) *symptom {
	return &symptom{Finding: result.Finding{Class: class, Severity: result.Error, Message: fmt.Sprintf(format, args...)}, at: max(0, at)}
}

// blameless ends the search for a policy's fault with no finding.
func blameless() *symptom { return &symptom{blameless: true} }

func (s *symptom) warning() *symptom {
	s.Severity = result.Warning
	return s
}

func (s *symptom) try(format string, args ...any) *symptom {
	s.Try = fmt.Sprintf(format, args...)
	return s
}

func (s *symptom) seen(format string, args ...any) *symptom {
	s.Evidence = append(s.Evidence, fmt.Sprintf(format, args...))
	return s
}

func (s *symptom) on(object history.Ref, field string) *symptom {
	s.Object, s.Field = object.String(), field
	return s
}

// values are those of the symptom's own object and field.
func (s *symptom) values(wanted, actual string) *symptom {
	s.Wanted, s.Actual = wanted, actual
	return s
}

// by names the agent whose log may say more.
func (s *symptom) by(agent string) *symptom {
	s.agent = agent
	return s
}

func (s *symptom) effect(class, format string, args ...any) *symptom {
	s.Effects = append(s.Effects, result.Effect{Class: class, Clusters: 1, Message: fmt.Sprintf(format, args...)})
	return s
}

// explains folds other symptoms under this one.
func (s *symptom) explains(others ...*symptom) *symptom {
	for _, other := range others {
		s.effect(other.Class, "%s", other.Message)
		s.Effects = append(s.Effects, other.Effects...)
	}
	return s
}

// after makes the message the second half of a sentence.
func (s *symptom) after(format string, args ...any) *symptom {
	s.Message = fmt.Sprintf(format, args...) + ": " + strings.ToLower(s.Message[:1]) + s.Message[1:]
	return s
}

func (s *symptom) isOneOf(classes ...string) bool { return slices.Contains(classes, s.Class) }

const laterDeadline = "Give the scenario a later deadline."
