package stock

import (
	"regexp"
	"strings"
)

// shownVersion finds 4.N or 4.N.Z, with any pre-release, where no digit or number with a dot comes just before.
var shownVersion = regexp.MustCompile(`(?:^|[^0-9.]|[^0-9]\.)([45]\.(?:0|[1-9][0-9]?)(?:\.[0-9]+(?:-(?:ec|rc|fc)\.[0-9]+)?)?)(?:$|[^0-9])`)

// VersionIn returns the OpenShift version that a name or an image's tag shows, such as 4.16 or 4.18.13, or "".
// An image's registry and digest are not looked at.
func VersionIn(text string) string {
	text, _, _ = strings.Cut(text, "@")
	text = text[strings.LastIndex(text, "/")+1:]
	text = text[strings.LastIndex(text, ":")+1:]
	found := shownVersion.FindStringSubmatch(text)
	if found == nil {
		return ""
	}
	return found[1]
}
