// Package history is the record of a run: what the observer saw, in order. Phases, findings and
// reports are functions of it, so a saved run can be judged again.
package history

import (
	"strings"
	"time"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// FormatVersion is the version of the history and of result.json.
const FormatVersion = 1

// CurrentEdition rises, within one format, when the same records come to be judged differently.
// A saved run then keeps its verdict. From 1 on, a removed cluster keeps its state, and a clock that is nearly too far off is named.
// From 2 on, reboots are recorded, so a history without one shows that there was none.
// From 3 on, so are upgrades, and phases.policy is about automatic CGUs.
// From 4 on, a refused watch or list is always a finding.
const CurrentEdition = 4

// Redacted stands in for a Secret's value.
const Redacted = "(secret)"

// Timeline is the identity of the scenario's own steps.
const Timeline = "timeline"

// OperatorRules is the identity under which all operator rules write.
const OperatorRules = "operators"

// Time is simulated milliseconds since the first cluster was due.
type Time int64

// TimeOf converts a duration since the start.
func TimeOf(d time.Duration) Time { return Time(max(0, d.Milliseconds())) }

// Seconds returns the time in seconds.
func (t Time) Seconds() float64 { return float64(t) / 1000 }

// Duration returns the time since the start.
func (t Time) Duration() time.Duration { return time.Duration(t) * time.Millisecond }

func (t Time) String() string {
	return yamlfile.Duration(t.Duration().Round(time.Second)).String()
}

// Record is one fact: a pointer to one of the types that codec.go lists.
type Record interface{ Head() *Seen }

// Seen is what every record begins with. Cluster is empty for what belongs to the hub as a whole.
type Seen struct {
	T       Time   `json:"t"`
	Cluster string `json:"cluster,omitempty"`
}

// Head returns when and where the fact was seen.
func (s *Seen) Head() *Seen { return s }

// Ref names an object.
type Ref struct {
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
}

// RefOf names a stored object.
func RefOf(o *kube.Object) Ref {
	return Ref{Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}
}

func (r Ref) String() string {
	return strings.TrimSpace(r.Kind + " " + strings.Trim(r.Namespace+"/"+r.Name, "/"))
}

// The values of a record's State that are not an API's own.
const (
	Applied  = "applied"
	Created  = "created"
	Running  = "running"
	Complete = "complete"
	Failed   = "failed"
	TimedOut = "timedout"
	Invalid  = "invalid"
	Waiting  = "waiting"
	Assigned = "assigned"
	Served   = "served"
	Removing = "removing"
	Gone     = "gone"
	Overcome = "overcome"
	LeftOut  = "dropped"
)
