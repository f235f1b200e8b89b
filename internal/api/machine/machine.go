// Package machine says what the machine-config operator makes of a cluster's objects: which MachineConfigs it
// generates, what a pool renders, and what a change costs a node. It only reads. The agents do the writing, an
// install takes the outcome as its starting point, and the observer compares it with what a cluster holds.
package machine

import (
	"cmp"
	"sync"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// The kinds from which MachineConfigs are generated.
var (
	KubeletConfig = kube.NewKind(api.MachineConfig.APIVersion, "KubeletConfig", "", false)
	RuntimeConfig = kube.NewKind(api.MachineConfig.APIVersion, "ContainerRuntimeConfig", "", false)

	imageConfig = kube.NewKind("config.openshift.io/v1", "Image", "", false)
	mirrorKinds = []*kube.Kind{
		kube.NewKind("operator.openshift.io/v1alpha1", "ImageContentSourcePolicy", "", false),
		kube.NewKind("config.openshift.io/v1", "ImageDigestMirrorSet", "", false),
		kube.NewKind("config.openshift.io/v1", "ImageTagMirrorSet", "", false),
	}

	// Sources lists them all.
	Sources = append([]*kube.Kind{KubeletConfig, RuntimeConfig, imageConfig, nodeConfig, proxy, featureGate, apiServer}, mirrorKinds...)
)

// RoleLabel is what the stock pools select MachineConfigs by.
const RoleLabel = api.MachineConfigPrefix + "role"

// The stock pools.
const (
	Master = "master"
	Worker = "worker"
)

// Release counts OpenShift's minor versions on from 4.0, so that 4.16 is 16.
type Release int

// The releases that brought a behaviour.
const (
	cgroupsV2           Release = 14
	rendersCheckChanges Release = 16
	disruptionPolicies  Release = 17
	// unknownRelease is taken where no ClusterVersion tells. It is the stock SNO's.
	unknownRelease Release = 21
)

// ReleaseOf returns the release that a cluster runs.
func ReleaseOf(cluster kube.Reader) Release {
	return cmp.Or(Release(api.Ordinal(api.MinorOn(cluster))), unknownRelease)
}

// Fault is why a configuration cannot be rendered or applied.
type Fault struct {
	// Message is the controller's or the daemon's.
	Message string
	// Culprit is the user's object behind it, if there is one.
	Culprit history.Ref
}

type shelf[T any] struct{ sync.Map }

// Shared returns what build made the first time that a T was asked of the anchor under this key. Clusters
// that hold the same anchor thus share the work and its result, which lives as long as the anchor does.
func Shared[T any](anchor *kube.Part, key string, build func() T) T {
	known := kube.Memo(anchor, func() *shelf[T] { return new(shelf[T]) })
	value, found := known.Load(key)
	if !found {
		value, _ = known.LoadOrStore(key, build())
	}
	return value.(T)
}
