package message

import "strings"

// MissingProfile returns the profile that TuneD says it cannot find, or "".
func MissingProfile(said string) string {
	_, rest, _ := strings.Cut(said, "Cannot find profile '")
	name, _, _ := strings.Cut(rest, "'")
	return name
}

// SelectsNoPool reports whether the Failure of a KubeletConfig or a ContainerRuntimeConfig is that it found no pool.
func SelectsNoPool(text string) bool {
	return strings.Contains(text, "could not find any MachineConfigPool")
}
