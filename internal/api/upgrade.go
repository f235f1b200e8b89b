package api

import (
	"cmp"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// Names that TALM uses.
const (
	WaveAnnotation = "ran.openshift.io/ztp-deploy-wave"
	SoakAnnotation = "ran.openshift.io/soak-seconds"
	TALM           = "talm" // its identity, whether it is the model or the real one
	ZTPNamespace   = "ztp-install"
	ZTPDone        = "ztp-done"
	ZTPRunning     = "ztp-running"
	TALMPrefix     = "openshift-cluster-group-upgrades/"
	CGULabel       = TALMPrefix + "clusterGroupUpgrade"
	CopyOfLabel    = TALMPrefix + "parentPolicyName"

	ClustersSelected = "ClustersSelected"
	Validated        = "Validated"
	Progressing      = "Progressing"
	Succeeded        = "Succeeded"

	AmbiguousNames         = "AmbiguousManagedPoliciesNames"
	NotAllPoliciesExist    = "NotAllManagedPoliciesExist"
	UnresolvableDependency = "UnresolvableDenpendency" // as TALM spells it
	MissingBlocker         = "MissingBlockingCR"
	IncompleteBlocker      = "IncompleteBlockingCR"
	InvalidPlatformImage   = "InvalidPlatformImage"
	NotAllTemplatesExist   = "NotAllManifestTemplatesExist"
)

// How a cluster's remediation ended.
const (
	ClusterComplete = "complete"
	ClusterTimedOut = "timedout"
)

// CGUSpec is the spec of a ClusterGroupUpgrade.
type CGUSpec struct {
	Enable                *bool                  `json:"enable,omitempty"`
	Clusters              []string               `json:"clusters,omitempty"`
	ClusterSelector       []string               `json:"clusterSelector,omitempty"`
	ClusterLabelSelectors []metav1.LabelSelector `json:"clusterLabelSelectors,omitempty"`
	ManagedPolicies       []string               `json:"managedPolicies,omitempty"`
	BlockingCRs           []Ref                  `json:"blockingCRs,omitempty"`
	Strategy              RemediationStrategy    `json:"remediationStrategy"`
	BatchTimeoutAction    string                 `json:"batchTimeoutAction,omitempty"`
	Actions               CGUActions             `json:"actions,omitzero"`
	PreCaching            bool                   `json:"preCaching,omitempty"`
	PreCachingConfig      Ref                    `json:"preCachingConfigRef,omitzero"`
	Backup                bool                   `json:"backup,omitempty"`
	WorkTemplates         []string               `json:"manifestWorkTemplates,omitempty"` // ManifestWorkReplicaSets beside the CGU
}

// RollsOutWorks reports whether the CGU rolls out ManifestWorks. TALM then reads none of its policies.
func (s *CGUSpec) RollsOutWorks() bool { return len(s.WorkTemplates) > 0 }

// Enabled reports whether the CGU may start.
func (s *CGUSpec) Enabled() bool { return s.Enable == nil || *s.Enable }

// RemediationStrategy cuts the clusters into batches. Timeout is in minutes.
type RemediationStrategy struct {
	Canaries       []string `json:"canaries,omitempty"`
	MaxConcurrency int      `json:"maxConcurrency"`
	Timeout        int      `json:"timeout,omitempty"`
}

// CGUActions are done to each cluster before and after.
type CGUActions struct {
	BeforeEnable    ClusterActions `json:"beforeEnable,omitzero"`
	AfterCompletion ClusterActions `json:"afterCompletion,omitzero"`
}

// ClusterActions change a ManagedCluster's labels and annotations.
type ClusterActions struct {
	AddLabels         map[string]string `json:"addClusterLabels,omitempty"`
	RemoveLabels      []string          `json:"removeClusterLabels,omitempty"`
	DeleteLabels      map[string]string `json:"deleteClusterLabels,omitempty"`
	AddAnnotations    map[string]string `json:"addClusterAnnotations,omitempty"`
	RemoveAnnotations []string          `json:"removeClusterAnnotations,omitempty"`
	DeleteObjects     *bool             `json:"deleteObjects,omitempty"`
}

// CGUStatus is the status of a ClusterGroupUpgrade.
type CGUStatus struct {
	Conditions             Conditions        `json:"conditions,omitempty"`
	ComputedMaxConcurrency int               `json:"computedMaxConcurrency,omitempty"`
	Policies               []Ref             `json:"managedPoliciesForUpgrade,omitempty"`
	CompliantBefore        []string          `json:"managedPoliciesCompliantBeforeUpgrade,omitempty"`
	Content                map[string]string `json:"managedPoliciesContent,omitempty"` // by policy, a JSON list of the Refs of its Subscriptions
	Plan                   [][]string        `json:"remediationPlan,omitempty"`
	Clusters               []ClusterState    `json:"clusters,omitempty"`
	Progress               CGUProgress       `json:"status,omitzero"`
	Precaching             *PrecachingStatus `json:"precaching,omitempty"`
	Backup                 *BackupStatus     `json:"backup,omitempty"`
}

// ClusterState is how a cluster's remediation ended: "complete" or "timedout".
type ClusterState struct {
	Name          string         `json:"name"`
	State         string         `json:"state"`
	CurrentPolicy *CurrentPolicy `json:"currentPolicy,omitempty"`
	CurrentWork   *CurrentWork   `json:"currentManifestWork,omitempty"`
}

// CurrentWork is the template at which a cluster timed out, and what its ManifestWork then showed.
type CurrentWork struct {
	Name   string         `json:"name"`
	Status ResourceStatus `json:"status,omitzero"`
}

// CurrentPolicy is where a cluster was when it timed out.
type CurrentPolicy struct {
	Name   string `json:"name"`
	Status State  `json:"status"`
}

// CGUProgress is how far a remediation has come. CurrentBatch counts from 1.
type CGUProgress struct {
	StartedAt             clock.Time                 `json:"startedAt,omitempty"`
	CompletedAt           clock.Time                 `json:"completedAt,omitempty"`
	CurrentBatch          int                        `json:"currentBatch,omitempty"`
	CurrentBatchStartedAt clock.Time                 `json:"currentBatchStartedAt,omitempty"`
	Clusters              map[string]ClusterProgress `json:"currentBatchRemediationProgress,omitempty"`
}

// ClusterProgress is one cluster's place in the list of policies, or of ManifestWork templates.
type ClusterProgress struct {
	State            string     `json:"state"`
	PolicyIndex      int        `json:"policyIndex"`
	WorkIndex        *int       `json:"manifestWorkIndex,omitempty"` // nil before the first, and after the last
	FirstCompliantAt clock.Time `json:"firstCompliantAt,omitempty"`
}

// DefaultTimeout is a CGU's timeout, in minutes, where it gives none.
const DefaultTimeout = 240

// Duration returns the timeout, or the default one.
func (s RemediationStrategy) Duration() time.Duration {
	return time.Duration(cmp.Or(s.Timeout, DefaultTimeout)) * time.Minute
}

// Ended reports whether TALM is through with the CGU, well or not.
func (s *CGUStatus) Ended() bool { return s.Conditions.Get(Succeeded).Status != "" }

// SoakOf returns how long a cluster must have met a root policy, and whether its annotation says so in a way that TALM reads.
func SoakOf(root *kube.Object) (d time.Duration, soaks bool) {
	seconds, err := strconv.Atoi(root.Annotations[SoakAnnotation])
	if err != nil || seconds < 0 {
		return 0, false
	}
	return time.Duration(seconds) * time.Second, true
}
