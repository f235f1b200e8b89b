package tmpl

import (
	"regexp"
	"slices"

	"github.com/snosim/snosim/internal/input/yamlfile"
)

var (
	quotedSource    = regexp.MustCompile(`(?s)(failed to (?:resolve|parse) the template)(?: JSON string)? (?:[{"].*[}"]|\[".*"\]): `)
	internalPlace   = regexp.MustCompile(`template: tmpl:\d+(:\d+)?: (executing "tmpl" )?`)
	unknownFunction = regexp.MustCompile(`function "(\w+)" not defined`)
)

// Brief takes the template's whole source out of an error. It is long, and may hold a Secret.
func Brief(message string) string {
	if at := internalPlace.FindAllStringIndex(message, -1); at != nil {
		last := at[len(at)-1]
		return quotedSource.ReplaceAllString(message[:last[0]], "$1: ") + message[last[1]:]
	}
	return quotedSource.ReplaceAllString(message, "$1: ")
}

// Hint suggests the function that was meant, if the error is about an unknown one.
func Hint(err error) string {
	match := unknownFunction.FindStringSubmatch(err.Error())
	if match == nil {
		return ""
	}
	known := Functions()
	if slices.Contains(known, match[1]) {
		return "it does not exist in this release, or on this side"
	}
	return yamlfile.Suggest(match[1], known)
}
