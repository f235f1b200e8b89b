package message

import (
	"regexp"
	"strings"
)

// Invalidity is why an OperatorPolicy says that its spec is invalid.
type Invalidity int

// The invalidities.
const (
	Malformed       Invalidity = iota // a field is unknown, missing or wrong
	ApprovalGiven                     // its subscription has installPlanApproval
	NoDefaults                        // no PackageManifest fills in what its subscription leaves out
	TemplateFails                     // a Go template of its own cannot be resolved
	HubTemplateLeft                   // the hub has not resolved a hub template
	Overlapping                       // another enforced one has the same Subscription
)

// ParseInvalidity reads the message of the condition ValidPolicySpec.
func ParseInvalidity(text string) Invalidity {
	switch {
	case strings.HasPrefix(text, "installPlanApproval is prohibited"):
		return ApprovalGiven
	case strings.Contains(text, "could not be determined because"):
		return NoDefaults
	case strings.HasPrefix(text, "could not build"), strings.HasPrefix(text, "unable to create template resolver"):
		return TemplateFails
	case strings.Contains(text, "standalone-hub-templating"):
		return HubTemplateLeft
	case strings.Contains(text, "managed by multiple enforced policies"):
		return Overlapping
	}
	return Malformed
}

// Withheld reports whether an OperatorPolicy says of an InstallPlan that no policy vouches for some of its CSVs.
func Withheld(text string) bool { return strings.Contains(text, " but approval for [") }

var withoutObjectTemplates = regexp.MustCompile(`^(\w+) \S+ has neither object-templates`)

// KindWithoutObjects returns the kind of the template for which TALM holds a policy
// invalid, if that is because it lists no objects; else "".
func KindWithoutObjects(invalid string) string {
	if match := withoutObjectTemplates.FindStringSubmatch(invalid); match != nil {
		return match[1]
	}
	return ""
}
