package api

import "slices"

// EnforcesPolicies reports whether an agent is the controller of a kind of template.
func EnforcesPolicies(agent string) bool {
	return slices.ContainsFunc(TemplateKinds, func(kind TemplateKind) bool { return kind.Controller == agent })
}

// InformOnly is a template's remediationAction, in any letter case, that its Policy cannot override.
const InformOnly = "informonly"
