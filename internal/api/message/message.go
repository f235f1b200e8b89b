// Package message reads what controllers and servers say. Nothing else takes their sentences apart.
package message

import (
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/tmpl"
)

// Compliance is a template's compliance message.
type Compliance struct {
	State api.State
	// Detail is all that follows the state.
	Detail string
	// TemplateError is why the framework add-on could not make the template, or empty.
	TemplateError string
	// Violations are the clauses about objects that are not as wanted.
	Violations []string
}

const violation = "; violation - "

var clauseStart = regexp.MustCompile(`; (violation|notification) - `)

// ParseCompliance reads a compliance message.
func ParseCompliance(text string) Compliance {
	c := Compliance{State: api.StateOfMessage(text)}
	c.Detail = strings.TrimPrefix(text, string(c.State)+"; ")
	_, c.TemplateError, _ = strings.Cut(text, "template-error; ")
	clauses := clauseStart.Split(text, -1)[1:]
	for i, start := range clauseStart.FindAllString(text, -1) {
		if start == violation {
			c.Violations = append(c.Violations, clauses[i])
		}
	}
	return c
}

// FailedToEnforce reports whether a violation gives the reason why a write of the named object failed.
func FailedToEnforce(violation, name string) bool {
	return strings.Contains(violation, name) && strings.Contains(violation, "reason: ")
}

var cutSource = regexp.MustCompile(`the template [{\[]?"`)

// Brief takes templates' sources out of a compliance message: they are long, and may hold a Secret.
func Brief(text string) string {
	clauses := strings.Split(text, violation)
	for i, clause := range clauses {
		clauses[i] = tmpl.Brief(clause)
		if at := cutSource.FindStringIndex(clauses[i]); at != nil {
			clauses[i] = clauses[i][:at[0]] + "the template (the message was cut short)"
		}
	}
	return strings.Join(clauses, violation)
}

// Trouble is the way in which a template itself is at fault.
type Trouble int

// The troubles.
const (
	NoTrouble   Trouble = iota
	Unresolved          // its Go template cannot be parsed or run
	Refused             // the SNO does not accept it
	NameTaken           // another template has its name
	Unsupported         // the SNO does not know or run its kind
)

// Template is a template error or a violation, read for what it says of the template.
type Template struct {
	Text    string
	Trouble Trouble
	// Stopped: an Unresolved one reached one of snosim's limits on work.
	Stopped bool
	// Reads is the object that an Unresolved one failed to get, if it names one.
	Reads api.Ref
	// Unserved is the kind of an Unsupported one that the SNO does not serve at all.
	Unserved string
}

var unservedKind = regexp.MustCompile(`^Mapping not found.* no matches for kind "(\w+)"`)

var missingObject = regexp.MustCompile(`failed (?:getting|to get) the (ConfigMap|[Ss]ecret) (\S+) from ([^:]+):`)

// ParseTemplate reads a template error or a violation.
func ParseTemplate(text string) Template {
	t := Template{Text: text, Stopped: strings.Contains(text, "was stopped at the limit")}
	switch {
	case strings.Contains(text, "the template"), strings.Contains(text, "hubTemplateOptions"):
		t.Trouble = Unresolved
	case strings.HasPrefix(text, "Failed to"):
		t.Trouble = Refused
	case strings.Contains(text, "must be unique"):
		t.Trouble = NameTaken
	case strings.HasPrefix(text, "Mapping not found"), strings.HasPrefix(text, "policy-template kind"):
		t.Trouble = Unsupported
	}
	if match := unservedKind.FindStringSubmatch(text); match != nil {
		t.Unserved = match[1]
	}
	if match := missingObject.FindStringSubmatch(text); match != nil {
		t.Reads = api.Ref{Kind: strings.ToUpper(match[1][:1]) + match[1][1:], Name: match[2], Namespace: match[3]}
	}
	return t
}

// Refusal is an API server's answer to a request that it turned down.
type Refusal struct {
	// General is the text less the time in an Event's name, so that it is the same on every cluster.
	General string
	// Value is the part that quotes a field's value, which a template may have made for one cluster.
	Value string
	// MissingNamespace is the namespace that does not exist, or empty.
	MissingNamespace string
	// TooLarge: the object exceeds what etcd stores. NoSpace: etcd is at its quota.
	TooLarge, NoSpace bool

	overlong []string
}

var (
	eventStamp       = regexp.MustCompile(`\.[0-9a-f]{16}"`)
	quotedValue      = regexp.MustCompile(`(Invalid|Unsupported) value: ("[^"]*"|[^:]*)`)
	missingNamespace = regexp.MustCompile(`namespaces "([^"]*)" not found`)
	overlongField    = regexp.MustCompile(`(\w+): Invalid value: "[^"]*": can have at most \d+ characters`)
)

// ParseRefusal reads a server's message.
func ParseRefusal(text string) Refusal {
	r := Refusal{
		General:  eventStamp.ReplaceAllString(text, `.<time>"`),
		Value:    quotedValue.FindString(text),
		TooLarge: strings.Contains(text, "too large"),
		NoSpace:  strings.Contains(text, "database space exceeded"),
	}
	if match := missingNamespace.FindStringSubmatch(text); match != nil {
		r.MissingNamespace = match[1]
	}
	for _, match := range overlongField.FindAllStringSubmatch(text, -1) {
		r.overlong = append(r.overlong, match[1])
	}
	return r
}

// Overlong reports whether the server says that a field of an Event has too many characters.
func (r Refusal) Overlong(field string) bool { return slices.Contains(r.overlong, field) }

// NamespaceEnding reports whether a server refused a new object because its namespace is being deleted.
func NamespaceEnding(text string) bool {
	return strings.Contains(text, "because it is being terminated")
}

// UnknownField reports whether a server's warning is about a field that it dropped.
func UnknownField(warning string) bool { return strings.Contains(warning, "unknown field") }
