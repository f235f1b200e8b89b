package message

import "regexp"

// Doubted is the topic of a note on an object that an SNO took although something is the matter with it.
// The note's Object is a sentence, and its Field names the object.
const Doubted = "doubted"

var unknownField = regexp.MustCompile(`unknown field "([^"]+)"`)

// UnknownFields returns the paths that a warning or a refusal calls unknown.
func UnknownFields(text string) (paths []string) {
	for _, match := range unknownField.FindAllStringSubmatch(text, -1) {
		paths = append(paths, match[1])
	}
	return paths
}
