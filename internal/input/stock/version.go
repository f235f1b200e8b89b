package stock

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/snosim/snosim/internal/api"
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

// Version is that of the stock SNO.
const Version = "4.21.14"

// FullVersion returns a version with three numbers: a short one is taken for its first release. It returns ""
// for a text that is no version of OpenShift.
func FullVersion(text string) string {
	text = strings.TrimPrefix(text, "v")
	if !wholeVersion.MatchString(text) {
		return ""
	}
	if strings.Count(text, ".") == 1 {
		return text + ".0"
	}
	return text
}

var wholeVersion = regexp.MustCompile(`^[45]\.(0|[1-9][0-9]?)(\.(0|[1-9][0-9]{0,3})(-[0-9A-Za-z][0-9A-Za-z.-]{0,48}[0-9A-Za-z])?)?$`)

// kubernetesOf returns the Kubernetes that a version is built on. Its last number is made up.
func kubernetesOf(version string) string {
	const ahead = 13
	return fmt.Sprintf("v1.%d.6", api.Ordinal(version)+ahead)
}
