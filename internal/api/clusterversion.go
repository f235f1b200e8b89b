package api

import (
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// ClusterOperator tells how one part of OpenShift fares.
var ClusterOperator = kube.NewKind("config.openshift.io/v1", "ClusterOperator", "", false)

// OwnVersion is the key of the only ClusterVersion that the cluster-version operator reads.
var OwnVersion = kube.Key{Name: "version"}

// The conditions of a ClusterVersion that tell of a refusal or a failure.
const (
	VersionInvalid  = "Invalid"
	ReleaseAccepted = "ReleaseAccepted"
	VersionFailing  = "Failing"
)

// The states of an entry in a ClusterVersion's history.
const (
	UpdatePartial   = "Partial"
	UpdateCompleted = "Completed"
)

// VersionSpec is the spec of a ClusterVersion.
type VersionSpec struct {
	Channel       string            `json:"channel,omitempty"`
	Upstream      string            `json:"upstream,omitempty"`
	DesiredUpdate *DesiredUpdate    `json:"desiredUpdate,omitempty"`
	Overrides     []VersionOverride `json:"overrides,omitempty"`
}

// VersionOverride takes an object out of the operator's hands, if it is Unmanaged.
type VersionOverride struct {
	Unmanaged bool `json:"unmanaged"`
}

// OpenShiftRelease is one version of OpenShift, with its image.
type OpenShiftRelease struct {
	Version string `json:"version,omitempty"`
	Image   string `json:"image,omitempty"`
}

// DesiredUpdate is the release that a user asks for.
type DesiredUpdate struct {
	OpenShiftRelease
	Force bool `json:"force,omitempty"`
}

// VersionStatus is the status of a ClusterVersion.
type VersionStatus struct {
	Desired OpenShiftRelease `json:"desired,omitzero"`
	// History has the newest first.
	History    []UpdateEntry `json:"history,omitempty"`
	Generation int64         `json:"observedGeneration,omitempty"`
	Conditions Conditions    `json:"conditions,omitempty"`
}

// UpdateEntry is one release that a cluster has been at, or on its way to.
type UpdateEntry struct {
	OpenShiftRelease
	State     string     `json:"state"`
	Started   clock.Time `json:"startedTime,omitempty"`
	Completed clock.Time `json:"completionTime,omitempty"`
	Verified  bool       `json:"verified"`
}

// UnderWay reports whether the first entry of the history is an upgrade that the operator is at work on.
func (s *VersionStatus) UnderWay() bool {
	return len(s.History) > 0 && s.History[0].State == UpdatePartial && s.History[0].Version == s.Desired.Version
}

// TakenOn returns the release that the operator has taken on. A user's own ClusterVersion may have a history alone.
func (s *VersionStatus) TakenOn() OpenShiftRelease {
	for _, entry := range s.History {
		if s.Desired.Version == "" && entry.State == UpdateCompleted {
			return entry.OpenShiftRelease
		}
	}
	return s.Desired
}

// Wants reports whether the spec asks for a release other than the one that the operator has taken on.
func (s *VersionSpec) Wants(status *VersionStatus) bool {
	asked := s.DesiredUpdate
	if asked == nil {
		return false
	}
	otherVersion := asked.Version != "" && asked.Version != status.TakenOn().Version
	otherImage := asked.Version == "" && asked.Image != status.TakenOn().Image
	return otherVersion || otherImage
}
