package api

import (
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// The conditions of a CGU that pre-caches or backs up, as TALM spells them, and their reasons.
const (
	PrecacheSpecValid   = "PrecacheSpecValid"
	PrecachingSucceeded = "PrecachingSuceeded"
	BackupSucceeded     = "BackupSuceeded"

	PrecacheSpecIncomplete = "PrecacheSpecIncomplete"
	PartiallyDone          = "PartiallyDone" // the condition is True, and the clusters that failed are dropped from the plan
	FailedForAll           = "Failed"        // the condition is False, and stays so
)

// The Jobs that TALM has an SNO run.
var (
	PrecacheJob = kube.Key{Namespace: "openshift-talo-pre-cache", Name: "pre-cache"}
	BackupJob   = kube.Key{Namespace: "openshift-talo-backup", Name: "backup-agent"}
)

// JobState is how far a cluster's pre-caching or backup has come, as a CGU shows it.
type JobState string

// The states. A backup begins at JobPreparing.
const (
	JobNotStarted    JobState = "NotStarted"
	JobPreparing     JobState = "PreparingToStart"
	JobStarting      JobState = "Starting"
	JobActive        JobState = "Active"
	JobSucceeded     JobState = "Succeeded"
	PrecacheTimeout  JobState = "PrecacheTimeout"
	BackupTimeout    JobState = "BackupTimeout"
	JobUnrecoverable JobState = "UnrecoverableError"
)

// Failed reports whether TALM has given the cluster up.
func (s JobState) Failed() bool {
	return s == PrecacheTimeout || s == BackupTimeout || s == JobUnrecoverable
}

// PrecachingStatus is what a CGU pre-caches, and how far each cluster is.
type PrecachingStatus struct {
	Spec     PrecachingSpec      `json:"spec"`
	Clusters map[string]JobState `json:"status,omitempty"`
}

// PrecachingSpec is what the clusters pull. SpaceRequired is a number of GiB.
type PrecachingSpec struct {
	PlatformImage    string   `json:"platformImage,omitempty"`
	Indexes          []string `json:"operatorsIndexes,omitempty"`
	Packages         []string `json:"operatorsPackagesAndChannels,omitempty"`
	ExcludePatterns  []string `json:"excludePrecachePatterns,omitempty"`
	SpaceRequired    string   `json:"spaceRequired,omitempty"`
	AdditionalImages []string `json:"additionalImages,omitempty"`
}

// BackupStatus is how far each cluster's backup is.
type BackupStatus struct {
	StartedAt clock.Time          `json:"startedAt,omitempty"`
	Clusters  map[string]JobState `json:"status,omitempty"`
}

// PreCachingConfigSpec adds to what TALM gathers from a CGU's policies.
type PreCachingConfigSpec struct {
	Overrides struct {
		Packages []string `json:"operatorsPackagesAndChannels,omitempty"`
	} `json:"overrides,omitzero"`
	SpaceRequired    string   `json:"spaceRequired,omitempty"`
	ExcludePatterns  []string `json:"excludePrecachePatterns,omitempty"`
	AdditionalImages []string `json:"additionalImages,omitempty"`
}

// Why a Job has the condition Failed.
const (
	DeadlineExceeded     = "DeadlineExceeded"
	BackoffLimitExceeded = "BackoffLimitExceeded"
)

// JobStatus is the status of a Job.
type JobStatus struct {
	Conditions     Conditions `json:"conditions,omitempty"`
	StartTime      clock.Time `json:"startTime,omitempty"`
	CompletionTime clock.Time `json:"completionTime,omitempty"`
	Active         int        `json:"active,omitempty"`
	Succeeded      int        `json:"succeeded,omitempty"`
	Failed         int        `json:"failed,omitempty"`
}
