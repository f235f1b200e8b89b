package api

import (
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// OwnImageUpgrade is the key of an SNO's only ImageBasedUpgrade.
var OwnImageUpgrade = kube.Key{Name: "upgrade"}

// UpgradeStage is a stage of an ImageBasedUpgrade.
type UpgradeStage string

// The stages.
const (
	StageIdle     UpgradeStage = "Idle"
	StagePrep     UpgradeStage = "Prep"
	StageUpgrade  UpgradeStage = "Upgrade"
	StageRollback UpgradeStage = "Rollback"
)

// The reasons of an ImageBasedUpgrade's conditions.
const (
	StageRunning    = "InProgress"
	StageCompleted  = "Completed"
	StageFailed     = "Failed"
	StageAborting   = "Aborting"
	StageFinalizing = "Finalizing"
)

// InProgress returns the type of the condition that tells how the stage goes.
func (s UpgradeStage) InProgress() string { return s.condition("InProgress") }

// Completed returns the type of the condition that is True once the stage is through.
func (s UpgradeStage) Completed() string { return s.condition("Completed") }

func (s UpgradeStage) condition(suffix string) string {
	if s == StageIdle {
		return string(s)
	}
	return string(s) + suffix
}

// ImageUpgradeSpec is the spec of an ImageBasedUpgrade.
type ImageUpgradeSpec struct {
	Stage          UpgradeStage `json:"stage,omitempty"`
	Seed           SeedImage    `json:"seedImageRef,omitzero"`
	OADPContent    []Ref        `json:"oadpContent,omitempty"`
	ExtraManifests []Ref        `json:"extraManifests,omitempty"`
	AutoRollback   struct {
		TimeoutSeconds int `json:"initMonitorTimeoutSeconds,omitempty"`
	} `json:"autoRollbackOnFailure,omitzero"`
}

// SeedImage is what an SNO is upgraded to.
type SeedImage struct {
	OpenShiftRelease
	PullSecret Ref `json:"pullSecretRef,omitzero"`
}

// ImageUpgradeStatus is the status of an ImageBasedUpgrade.
type ImageUpgradeStatus struct {
	Generation      int64          `json:"observedGeneration,omitempty"`
	Conditions      Conditions     `json:"conditions,omitempty"`
	ValidNextStages []UpgradeStage `json:"validNextStages,omitempty"`
	History         []StageHistory `json:"history,omitempty"`
}

// StageHistory is when a stage and its phases ran.
type StageHistory struct {
	Stage UpgradeStage `json:"stage"`
	Stretch
	Phases []PhaseHistory `json:"phases,omitempty"`
}

// PhaseHistory is when one phase of a stage ran.
type PhaseHistory struct {
	Phase string `json:"phase"`
	Stretch
}

// Stretch has no end while it lasts, nor if it failed.
type Stretch struct {
	Start clock.Time `json:"startTime,omitempty"`
	End   clock.Time `json:"completionTime,omitempty"`
}

// Running returns the stage that is under way, or "". It is Idle during an abort or a finalize.
func (s *ImageUpgradeStatus) Running() UpgradeStage {
	if idle := s.Conditions.Get(StageIdle.InProgress()); idle.Reason == StageAborting || idle.Reason == StageFinalizing {
		return StageIdle
	}
	for _, stage := range [...]UpgradeStage{StagePrep, StageUpgrade, StageRollback} {
		if s.Conditions.IsTrue(stage.InProgress()) {
			return stage
		}
	}
	return ""
}

// Completed reports whether a stage is through.
func (s *ImageUpgradeStatus) Completed(stage UpgradeStage) bool {
	return s.Conditions.IsTrue(stage.Completed())
}

// Failed reports whether a stage has ended without success.
func (s *ImageUpgradeStatus) Failed(stage UpgradeStage) bool {
	return s.Conditions.Get(stage.Completed()).Reason == StageFailed
}
