package admission

import "github.com/snosim/snosim/internal/input/yamlfile"

// Check is what one webhook or controller asks of one kind.
type Check struct {
	At         yamlfile.Position `json:"-"`
	APIVersion string            `json:"apiVersion" doc:"The kind's group and version. Every version of the group is checked."`
	Kind       string            `json:"kind" doc:"The kind's name."`
	Webhook    string            `json:"webhook,omitempty" doc:"The webhook's name in a refusal. Default: scenario.snosim."`
	Controller bool              `json:"controller,omitempty" doc:"True if the write is accepted, and the kind's controller reports the first error."`
	ByCRD      bool              `json:"byCRD,omitempty" doc:"True if the refusal is worded as that of the kind's CRD, and names no webhook."`
	AtEnd      bool              `json:"atEnd,omitempty" doc:"True if no write is refused: the objects are looked at as the run ends, and a broken rule is a warning."`
	Errors     Gathering         `json:"errors,omitempty" doc:"Whether a refusal lists all errors with their fields, or only the first message. Default: all."`
	Code       int               `json:"code,omitempty" doc:"For errors: first, the refusal's HTTP code, 400 or 403. Default: 400."`
	RunsIf     string            `json:"runsIf,omitempty" doc:"CEL. Where it is false the webhook is off, and a broken rule is a warning."`
	IfOff      string            `json:"ifOff,omitempty" doc:"A clause for that warning, on what turns the webhook off."`
	Related    *Related          `json:"related,omitempty" doc:"The objects that expressions see as related."`
	Variables  []Variable        `json:"variables,omitempty" doc:"Named values for the expressions. Each may use those before it."`
	Rules      []Rule            `json:"rules" doc:"The rules, in order."`
}

// Gathering says how many errors a refusal lists.
type Gathering string

const (
	allErrors  Gathering = "all"
	firstError Gathering = "first"
)

// Values lists the choices.
func (Gathering) Values() []string { return []string{string(allErrors), string(firstError)} }

// Related picks objects of any kind.
type Related struct {
	APIVersion string `json:"apiVersion" doc:"Their group and version."`
	Kind       string `json:"kind" doc:"Their kind."`
	Namespace  string `json:"namespace,omitempty" doc:"Only those in this namespace."`
	Name       string `json:"name,omitempty" doc:"Only those of this name."`
}

// Variable is a value that is computed when an expression first uses it.
type Variable struct {
	Name string `json:"name" doc:"What expressions call it."`
	Is   string `json:"is" doc:"CEL for its value."`
}

// Rule is one thing that must hold.
type Rule struct {
	When    string  `json:"when,omitempty" doc:"CEL. The rule applies only where it is true."`
	Each    string  `json:"each,omitempty" doc:"CEL for a list. The rule is tried on each item, as item."`
	Require string  `json:"require" doc:"CEL that must be true."`
	Message string  `json:"message" doc:"What is wrong if it is not. ${...} holds CEL."`
	Field   string  `json:"field,omitempty" doc:"The path of the field at fault. Default: spec."`
	Problem Problem `json:"problem,omitempty" doc:"How a list of errors words it. Default: invalid."`
	Value   string  `json:"value,omitempty" doc:"CEL for the invalid value. Default: that of the field."`
	Warn    bool    `json:"warn,omitempty" doc:"True if the write is accepted, and the run gives a warning."`
}

// Problem is one of Kubernetes' types of error in a field.
type Problem string

const (
	invalid   Problem = "invalid"
	required  Problem = "required"
	forbidden Problem = "forbidden"
	internal  Problem = "internal"
)

// Values lists the choices.
func (Problem) Values() []string {
	return []string{string(invalid), string(required), string(forbidden), string(internal)}
}
