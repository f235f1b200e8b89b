package api

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/kube"
)

// ClusterVersion tells which OpenShift a cluster runs.
var ClusterVersion = kube.NewKind("config.openshift.io/v1", "ClusterVersion", "", false)

type minorVersion string

// MinorOn returns the minor version of OpenShift that a cluster runs, such as 4.21, or "".
func MinorOn(cluster kube.Reader) string {
	found := cluster.Get(ClusterVersion, OwnVersion)
	if found == nil {
		return ""
	}
	return string(kube.Memo(found.Status, func() minorVersion {
		return minorVersion(MinorOf(cmp.Or(CompletedVersion(found), kube.Text(found.Status.Tree(), "desired", "version"))))
	}))
}

// MinorOf returns 4.16 for 4.16.3.
func MinorOf(version string) string {
	major, rest, _ := strings.Cut(version, ".")
	minor, _, _ := strings.Cut(rest, ".")
	return strings.TrimSuffix(major+"."+minor, ".")
}

// Ordinal counts minor versions on from 4.0, so that 4.16.3 is 16. OpenShift 5.0 stands beside 4.23. It is 0 for a text that is no version.
func Ordinal(version string) int {
	const firstOfFive = 23
	major, minor, _ := strings.Cut(MinorOf(version), ".")
	n, err := strconv.Atoi(minor)
	switch {
	case err != nil:
		return 0
	case major == "5":
		return firstOfFive + n
	}
	return n
}
