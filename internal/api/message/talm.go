package message

import "strings"

// InvalidPolicies returns the names that TALM lists as invalid in a CGU's condition.
func InvalidPolicies(text string) []string {
	list, found := strings.CutPrefix(text, "Invalid managed policies: ")
	if !found {
		return nil
	}
	return strings.Fields(strings.Trim(list, "[] "))
}
