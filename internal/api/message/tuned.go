package message

import "strings"

// MissingProfile returns the profile that TuneD says it cannot find, or "".
func MissingProfile(said string) string {
	_, rest, _ := strings.Cut(said, "Cannot find profile '")
	name, _, _ := strings.Cut(rest, "'")
	return name
}
