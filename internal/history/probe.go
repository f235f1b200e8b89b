package history

import (
	"fmt"
	"strings"
)

// Probe is the closing look at one policy on an SNO.
type Probe struct {
	Seen
	Policy string `json:"policy,omitempty"`
	// HubError is what the hub made of its first template that could not be resolved.
	HubError string `json:"message,omitempty"`
	// Messages holds the newest message of each template that is not Compliant.
	Messages   []string   `json:"names,omitempty"`
	Mismatches []Mismatch `json:"mismatches,omitempty"`
	// Templates are those that exist on the SNO.
	Templates []Template `json:"templates,omitempty"`
	// OnlyInformed: the SNO's Policy never said enforce.
	OnlyInformed bool `json:"onlyInformed,omitempty"`
}

// Template names one of a Policy's templates.
type Template struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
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
	// Entries: the field is a list. Wanted holds only the entries that it lacks, and Actual those that were not asked for.
	Entries bool `json:"entries,omitempty"`
	// Says is what the object's own conditions complain of.
	Says string `json:"says,omitempty"`
	// Rival is the policy whose being met causes the difference.
	Rival string `json:"rival,omitempty"`
	// Package is an operator that is known to bring a kind that is not served, or to make a missing object. It waits for the object After, if that is set.
	Package string `json:"package,omitempty"`
	After   string `json:"after,omitempty"`
	// ServedIn is the apiVersion in which a CRD of the cluster has a kind that is not served in the one wanted.
	ServedIn string `json:"servedIn,omitempty"`
	// Edit is the last change to more than the object's status. It is nil where edits are not recorded.
	Edit *Edit `json:"edit,omitempty"`
	// NoWriter stands in for Header.StatusKinds, in histories that lack those. Nothing sets it.
	NoWriter bool `json:"unmodelled,omitempty"`
}

// Edit is a change to an object on an SNO. The zero value is for one that nobody has touched.
type Edit struct {
	Verb Verb `json:"verb,omitempty"`
	// Writer is empty where the server does not tell.
	Writer string `json:"writer,omitempty"`
	At     Time   `json:"since,omitempty"`
}

// Verb is what an edit did.
type Verb string

// The verbs.
const (
	Made    Verb = "made"
	Changed Verb = "changed"
	Deleted Verb = "deleted"
)

// InStatus reports whether the difference is in the object's status.
func (m Mismatch) InStatus() bool { return strings.HasPrefix(m.Field, "status") }

func (m Mismatch) String() string {
	if m.Says == "" {
		return m.difference()
	}
	return fmt.Sprintf("%s (it says %.200s)", m.difference(), m.Says)
}

func (m Mismatch) difference() string {
	switch {
	case m.Problem == NotServed:
		return m.Object.String() + " is of a kind that is not served"
	case m.Problem == Forbidden:
		return m.Object.String() + " exists, and must not"
	case m.Entries && m.Actual == "":
		return fmt.Sprintf("%s of %s lacks %.200s", m.Field, m.Object, m.Wanted)
	case m.Entries && m.Wanted == "":
		return fmt.Sprintf("%s of %s has %.200s too many", m.Field, m.Object, m.Actual)
	case m.Entries:
		return fmt.Sprintf("%s of %s lacks %.200s, and has %.200s", m.Field, m.Object, m.Wanted, m.Actual)
	case m.Problem == Differs:
		return fmt.Sprintf("%s of %s is %.200s, not %.200s", m.Field, m.Object, m.Actual, m.Wanted)
	case m.Object.Name != "":
		return m.Object.String() + " is missing"
	case m.Object.Namespace != "":
		return "there is no " + m.Object.Kind + " in " + m.Object.Namespace
	}
	return "there is no " + m.Object.Kind
}
