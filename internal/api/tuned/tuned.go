// Package tuned says what the node tuning operator makes of a cluster's PerformanceProfiles and Tuneds.
// Like package machine, on which it builds, it only reads.
package tuned

import (
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/kube"
)

// The operator's kinds. A Profile tells how TuneD fares on the node of its name.
var (
	PerformanceProfile = kube.NewKind("performance.openshift.io/v2", "PerformanceProfile", "", false)
	Tuned              = kube.NewKind("tuned.openshift.io/v1", "Tuned", "tuneds", true)
	Profile            = kube.NewKind("tuned.openshift.io/v1", "Profile", "", true)

	// RuntimeClass is made for each PerformanceProfile.
	RuntimeClass = kube.NewKind("node.k8s.io/v1", "RuntimeClass", "", false)
)

// Namespace is the only one in which a Tuned counts.
const Namespace = "openshift-cluster-node-tuning-operator"

// waitsForTuneD is the release from which a profile's MachineConfigs are written together.
const waitsForTuneD machine.Release = 22

// Work is what the operator has yet to write.
type Work struct {
	// Prompt needs nothing but the API. Tuned follows once TuneD on the node has read what Prompt wrote.
	Prompt, Tuned machine.Writes
	// Assumed are sentences on what could not be known of the node's tuning.
	Assumed []string
}

// WorkOn returns what is left to do on a cluster.
func WorkOn(cluster kube.Reader, now clock.Time) (work Work) {
	toPool := &work.Prompt
	if machine.ReleaseOf(cluster) >= waitsForTuneD {
		toPool = &work.Tuned
	}
	for _, profile := range cluster.List(PerformanceProfile, "") {
		if profile.Live() && profile.Annotations[pauseAnnotation] != "true" {
			work.realize(cluster, profile, toPool, now)
		}
	}
	work.tuneNodes(cluster, now)
	return work
}
