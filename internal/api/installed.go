package api

import (
	"cmp"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/kube"
)

// AssumedServiceNetwork is an annotation of OpenShift's Network. It names a range that nobody gave, and that therefore refuses no address.
const AssumedServiceNetwork = "snosim.io/assumed-service-network"

// clouds holds the label cloud for each platform claim that has one of its own.
var clouds = map[string]string{
	"AWS": "Amazon", "Azure": "Azure", "GCP": "Google", "IBM": "IBM", "IBMZPlatform": "IBMZPlatform", "IBMPowerPlatform": "IBMPowerPlatform",
	"VSphere": "VSphere", "OpenStack": "OpenStack", "RHV": "RHV", "AlibabaCloud": "AlibabaCloud", "BareMetal": "BareMetal", "Nutanix": "Nutanix",
}

// CloudOf returns the label cloud that the hub detects from a platform claim.
func CloudOf(platform string) string { return cmp.Or(clouds[platform], "Other") }

// CompletedVersion returns the newest version that a ClusterVersion, which may be nil, has fully reached.
func CompletedVersion(o *kube.Object) string {
	if o == nil {
		return ""
	}
	for _, entry := range kube.List(kube.At(o.Status.Tree(), "history")) {
		if kube.Text(entry, "state") == UpdateCompleted {
			return kube.Text(entry, "version")
		}
	}
	return ""
}

// The labels of claims: one that the work-manager add-on made, and one that the hub is not shown.
const (
	HubManagedLabel = "open-cluster-management.io/hub-managed"
	SpokeOnlyLabel  = "open-cluster-management.io/spoke-only"
)

// MirrorsLabel reports whether an object is a claim that is kept for one of its cluster's labels on the hub.
func MirrorsLabel(o *kube.Object) bool {
	own := labels.Set(o.Labels)
	return SpokeClusterClaim.Describes(o.APIVersion, o.Kind) && own.Has(HubManagedLabel) && own.Has(SpokeOnlyLabel)
}
