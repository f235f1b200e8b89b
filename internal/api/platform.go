package api

import (
	"slices"

	"github.com/snosim/snosim/internal/kube"
)

// platformGroups are those of OpenShift itself, its upgrades and ACM.
var platformGroups = []string{
	"config.openshift.io", "operator.openshift.io", "machineconfiguration.openshift.io", "operators.coreos.com", "lca.openshift.io", PolicyGroup,
}

// IsPlatformOwned reports whether a kind's status tells how the cluster itself fares. A policy that
// checks such a status is a real check, which a rule that simply writes the status would hide.
func IsPlatformOwned(apiVersion, kind string) bool {
	return Node.Describes(apiVersion, kind) || slices.Contains(platformGroups, kube.GroupOf(apiVersion))
}
