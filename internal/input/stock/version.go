package stock

import (
	"fmt"
	"regexp"
	"strconv"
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

// minorOf returns 4.16 for 4.16.3.
func minorOf(version string) string {
	major, rest, _ := strings.Cut(version, ".")
	minor, _, _ := strings.Cut(rest, ".")
	return major + "." + minor
}

// ordinal counts minor versions on from 4.0. OpenShift 5.0 stands beside 4.23.
func ordinal(version string) int {
	const firstOfFive = 23
	major, minor, _ := strings.Cut(minorOf(version), ".")
	n, _ := strconv.Atoi(minor) // versions are checked as they are read
	if major == "5" {
		return firstOfFive + n
	}
	return n
}

// kubernetesOf returns the Kubernetes that a version is built on. Its last number is made up.
func kubernetesOf(version string) string {
	const ahead = 13
	return fmt.Sprintf("v1.%d.6", ordinal(version)+ahead)
}
