// Package history is the record of a run: what the observer saw, in order. Phases, findings and
// reports are functions of it, so a saved run can be judged again.
package history

import (
	"fmt"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/input/yamlfile"
)

// FormatVersion is the version of the history and of result.json.
const FormatVersion = 1

// Redacted stands in for a Secret's value.
const Redacted = "(secret)"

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

// Type says what a record is about, and so which of its fields are set.
type Type string

// The types of record.
const (
	Start Type = "start" // Header
	End   Type = "end"   // Footer

	// The life of a cluster. State is one of the constants below, unless noted.
	Arrival   Type = "arrival"   // Applied, Removing or Gone
	Instance  Type = "instance"  // Reason is the ClusterInstance condition that changed, State its status
	Install   Type = "install"   // Created, then Reason follows the Completed condition
	Host      Type = "host"      // State is the BareMetalHost's; Reason its error type
	Discovery Type = "discovery" // an Agent registered
	Available Type = "available" // State is the condition's status
	ClockSync Type = "clock"     // likewise
	Done      Type = "done"      // the ztp-done label: Created or Gone
	Upgrade   Type = "upgrade"   // a CGU's dealings with the cluster; Policy is where it stands
	Claim     Type = "claim"     // Created, Assigned, Served, Removing or Gone; Since is its lifetime
	Health    Type = "health"    // State is that of a Node's daemon, a CatalogSource or an InstallPlan

	Root  Type = "root"  // Definition; none once the root Policy is gone
	Bound Type = "bound" // the bindings select the cluster (Created), or no longer do (Gone)
	State Type = "state" // a policy's compliance at a Hop, or Gone; Since is the change behind it

	Refused  Type = "refused"  // at its end, Count times from First to Since; State is Overcome if it was
	Warning  Type = "warning"  // a server's warning
	Note     Type = "note"     // Reason is the topic
	Growth   Type = "growth"   // Count bytes in Field, against Limit
	Churn    Type = "churn"    // Count writes by Writer to one object
	Undone   Type = "undone"   // config-policy changed an object back from what it had itself just made of it
	Lease    Type = "lease"    // Since is the last renewal that the hub saw
	Link     Type = "link"     // why a policy reaches no cluster; Object is the broken link
	Probe    Type = "probe"    // the closing look at a policy that is not Compliant
	Leftover Type = "leftover" // an object whose deletion has not ended; Field is its finalizers
)

// The values of State that are not an API's own.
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
)

// Hop is a place where a policy's status is kept, in the order in which a change travels.
type Hop int

// The hops.
const (
	AtTemplate Hop = iota
	AtSpoke
	AtReplica
	AtRoot
	Hops
)

// Record is one observation.
type Record struct {
	T       Time   `json:"t"`
	Type    Type   `json:"type"`
	Cluster string `json:"cluster,omitempty"`
	// Policy is a root's "<namespace>.<name>".
	Policy  string `json:"policy,omitempty"`
	Hop     Hop    `json:"hop,omitempty"`
	State   string `json:"state,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	Object  Ref    `json:"object,omitzero"`
	Field   string `json:"field,omitempty"`
	Writer  string `json:"writer,omitempty"`
	Verb    string `json:"verb,omitempty"`
	OnHub   bool   `json:"onHub,omitempty"`
	Code    int    `json:"code,omitempty"`
	Count   int    `json:"count,omitempty"`
	Limit   int    `json:"limit,omitempty"`
	Since   Time   `json:"since,omitempty"`
	First   Time   `json:"first,omitempty"`

	Names      []string    `json:"names,omitempty"`
	Mismatches []Mismatch  `json:"mismatches,omitempty"`
	Definition *Definition `json:"definition,omitempty"`
	Header     *Header     `json:"header,omitempty"`
	Footer     *Footer     `json:"footer,omitempty"`
}

// Ref names an object.
type Ref struct {
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
}

func (r Ref) String() string {
	return strings.TrimSpace(r.Kind + " " + strings.Trim(r.Namespace+"/"+r.Name, "/"))
}

// Definition is what a root Policy asks for.
type Definition struct {
	Wave     string `json:"wave,omitempty"`
	Enforced bool   `json:"enforced,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
	// CopyOf is the name of the policy that TALM copied this one from.
	CopyOf string `json:"copyOf,omitempty"`
	// Interval is its longest finite evaluation interval.
	Interval Time  `json:"interval,omitempty"`
	Objects  []Ref `json:"objects,omitempty"`
	// Provides lists the kinds that its CRDs and Subscriptions bring.
	Provides []string `json:"provides,omitempty"`
	// Needs lists the policies, as "<namespace>.<name>", that it depends on.
	Needs []string `json:"needs,omitempty"`
}

// Problem is the way in which a cluster differs from what a policy wants.
type Problem string

// The problems.
const (
	NotServed Problem = "not-served"
	Missing   Problem = "missing"
	Forbidden Problem = "forbidden"
	Differs   Problem = "differs"
)

// Mismatch is one such difference.
type Mismatch struct {
	Problem    Problem `json:"problem"`
	APIVersion string  `json:"apiVersion,omitempty"`
	Object     Ref     `json:"object"`
	Field      string  `json:"field,omitempty"`
	Wanted     string  `json:"wanted,omitempty"`
	Actual     string  `json:"actual,omitempty"`
	// Says is what the object's own conditions complain of.
	Says string `json:"says,omitempty"`
	// Rival is the policy whose being met causes the difference.
	Rival string `json:"rival,omitempty"`
	// Unmodelled: the field is a status that no agent and no operator rule writes.
	Unmodelled bool `json:"unmodelled,omitempty"`
}

// The topics of notes that the orchestrator adds to those of agents.
const (
	AssumedKind = "assumed-kind" // Object's kind is served only by assumption; Field is its apiVersion
	Advice      = "advice"       // Message is about the scenario itself
)

// The reasons of a Link.
const (
	NoBinding   = "no-binding"
	NoPlacement = "no-placement"
	NoSet       = "no-cluster-set"
	NoMatch     = "no-match"
)

// The reasons of a Lease record.
const (
	Skewed = "skewed" // its renewals carry a time far from the hub's
	Lapsed = "lapsed" // it is no longer renewed
)

func (m Mismatch) String() string {
	text := m.Object.String() + " " + map[Problem]string{NotServed: "is of a kind that is not served", Missing: "is missing", Forbidden: "exists, and must not"}[m.Problem]
	if m.Problem == Missing && m.Object.Name == "" {
		text = strings.TrimSuffix("there is no "+m.Object.Kind+" in "+m.Object.Namespace, " in ")
	}
	if m.Problem == Differs {
		text = fmt.Sprintf("%s of %s is %.200s, not %.200s", m.Field, m.Object, m.Actual, m.Wanted)
	}
	if m.Says != "" {
		text += fmt.Sprintf(" (it says %.200s)", m.Says)
	}
	return text
}

// The reasons of a refusal whose code does not tell them from a passing failure.
const (
	TooLarge = "too-large"
	NoSpace  = "no-space"
)

// Timeline is the identity of the scenario's own steps.
const Timeline = "timeline"
