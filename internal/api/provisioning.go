package api

import (
	"cmp"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// The conditions of an install object, and of a claim.
const (
	RequirementsMet = "RequirementsMet"
	Completed       = "Completed"
	Failed          = "Failed"
	Stopped         = "Stopped"
	ClaimPending    = "Pending"
	ClaimRunning    = "ClusterRunning"
)

// Annotations and labels of a BareMetalHost.
const (
	InspectAnnotation  = "inspect.metal3.io"
	RebootAnnotation   = "reboot.metal3.io"
	DetachedAnnotation = "baremetalhost.metal3.io/detached"
	InfraEnvLabel      = "infraenvs.agent-install.openshift.io"
)

// HostState is a BareMetalHost's provisioning state.
type HostState string

// The states of a host.
const (
	HostUnmanaged      HostState = "unmanaged"
	HostRegistering    HostState = "registering"
	HostInspecting     HostState = "inspecting"
	HostPreparing      HostState = "preparing"
	HostAvailable      HostState = "available"
	HostProvisioning   HostState = "provisioning"
	HostProvisioned    HostState = "provisioned"
	HostExternal       HostState = "externally provisioned"
	HostDeprovisioning HostState = "deprovisioning"
	HostPoweringOff    HostState = "powering off before delete"
	HostDeleting       HostState = "deleting"
)

// HostSpec is the spec of a BareMetalHost.
type HostSpec struct {
	Online                bool   `json:"online"`
	ExternallyProvisioned bool   `json:"externallyProvisioned,omitempty"`
	BootMACAddress        string `json:"bootMACAddress,omitempty"`
	InspectionMode        string `json:"inspectionMode,omitempty"`
	AutomatedCleaningMode string `json:"automatedCleaningMode,omitempty"`
	BMC                   struct {
		Address         string `json:"address"`
		CredentialsName string `json:"credentialsName"`
	} `json:"bmc,omitzero"`
	Image        URL          `json:"image,omitzero"`
	CustomDeploy CustomDeploy `json:"customDeploy,omitzero"`
}

// URL is an image's address.
type URL struct {
	URL string `json:"url"`
}

// CustomDeploy names a deploy method of the ramdisk.
type CustomDeploy struct {
	Method string `json:"method"`
}

// HostStatus is the status of a BareMetalHost.
type HostStatus struct {
	OperationalStatus     string     `json:"operationalStatus"`
	ErrorType             string     `json:"errorType,omitempty"`
	ErrorMessage          string     `json:"errorMessage"`
	ErrorCount            int        `json:"errorCount"`
	ProvisioningFailCount int        `json:"provisioningFailCount"`
	PoweredOn             bool       `json:"poweredOn"`
	LastUpdated           clock.Time `json:"lastUpdated,omitempty"`
	Hardware              struct {
		Hostname string `json:"hostname"`
	} `json:"hardware,omitzero"`
	Provisioning struct {
		ID           string       `json:"ID"`
		State        HostState    `json:"state"`
		Image        URL          `json:"image,omitzero"`
		CustomDeploy CustomDeploy `json:"customDeploy,omitzero"`
	} `json:"provisioning"`
}

// InspectionDisabled reports whether a host asks not to be inspected.
func InspectionDisabled(host *kube.Object) bool {
	return host.Annotations[InspectAnnotation] == "disabled" || kube.As[HostSpec](host.Spec).InspectionMode == "disabled"
}

// DataImageStatus is the status of a DataImage, whose spec is a URL.
type DataImageStatus struct {
	AttachedImage URL `json:"attachedImage,omitzero"`
}

// InfraEnvSpec is the spec of an InfraEnv.
type InfraEnvSpec struct {
	ClusterRef Ref `json:"clusterRef,omitzero"`
}

// InfraEnvStatus is the status of an InfraEnv.
type InfraEnvStatus struct {
	Conditions     Conditions `json:"conditions,omitempty"`
	ISODownloadURL string     `json:"isoDownloadURL,omitempty"`
	CreatedTime    clock.Time `json:"createdTime,omitempty"`
}

// AgentSpec is the spec of an Agent.
type AgentSpec struct {
	Approved bool   `json:"approved"`
	Role     string `json:"role"`
	Hostname string `json:"hostname,omitempty"`
	Cluster  Ref    `json:"clusterDeploymentName,omitzero"`
}

// InstallSpec is the spec of an AgentClusterInstall or an ImageClusterInstall.
type InstallSpec struct {
	ClusterDeploymentRef Ref              `json:"clusterDeploymentRef,omitzero"`
	BareMetalHostRef     Ref              `json:"bareMetalHostRef,omitzero"`
	HoldInstallation     bool             `json:"holdInstallation,omitempty"`
	ClusterMetadata      *ClusterMetadata `json:"clusterMetadata,omitempty"`
	Requirements         struct {
		ControlPlaneAgents int `json:"controlPlaneAgents"`
		WorkerAgents       int `json:"workerAgents,omitempty"`
	} `json:"provisionRequirements,omitzero"`
}

// ClusterMetadata identifies an installed cluster.
type ClusterMetadata struct {
	ClusterID  string `json:"clusterID"`
	InfraID    string `json:"infraID"`
	Kubeconfig Ref    `json:"adminKubeconfigSecretRef"`
	Password   Ref    `json:"adminPasswordSecretRef,omitzero"`
}

// NewClusterMetadata returns a cluster's identity and the Secrets that it names, which hold nothing.
func NewClusterMetadata(deployment kube.Key, id string) (*ClusterMetadata, []*kube.Object) {
	kubeconfig, password := deployment.Name+"-admin-kubeconfig", deployment.Name+"-admin-password"
	return &ClusterMetadata{id, id, Ref{Name: kubeconfig}, Ref{Name: password}},
		[]*kube.Object{Secret.New(deployment.Namespace, kubeconfig), Secret.New(deployment.Namespace, password)}
}

// InstallStatus is the status of an AgentClusterInstall or an ImageClusterInstall.
type InstallStatus struct {
	Conditions Conditions `json:"conditions,omitempty"`
	DebugInfo  struct {
		State string `json:"state"`
	} `json:"debugInfo,omitzero"`
	BootTime clock.Time `json:"bootTime,omitempty"`
}

// DeploymentSpec is the spec of a ClusterDeployment.
type DeploymentSpec struct {
	ClusterName     string           `json:"clusterName"`
	BaseDomain      string           `json:"baseDomain"`
	Platform        *kube.Part       `json:"platform"`
	Installed       bool             `json:"installed,omitempty"`
	PowerState      string           `json:"powerState,omitempty"`
	HibernateAfter  string           `json:"hibernateAfter,omitempty"`
	InstallRef      Ref              `json:"clusterInstallRef,omitzero"`
	ClusterMetadata *ClusterMetadata `json:"clusterMetadata,omitempty"`
	PoolRef         PoolRef          `json:"clusterPoolRef,omitzero"`
}

// PoolRef ties a ClusterDeployment to its pool and its claim.
type PoolRef struct {
	Namespace string     `json:"namespace"`
	PoolName  string     `json:"poolName"`
	ClaimName string     `json:"claimName,omitempty"`
	ClaimedAt clock.Time `json:"claimedTimestamp,omitempty"`
}

// DeploymentStatus is the status of a ClusterDeployment.
type DeploymentStatus struct {
	Conditions  Conditions `json:"conditions,omitempty"`
	PowerState  string     `json:"powerState,omitempty"`
	StartedAt   clock.Time `json:"installStartedTimestamp,omitempty"`
	InstalledAt clock.Time `json:"installedTimestamp,omitempty"`
}

// PoolSpec is the spec of a ClusterPool.
type PoolSpec struct {
	Size           int        `json:"size"`
	RunningCount   int        `json:"runningCount,omitempty"`
	MaxSize        int        `json:"maxSize,omitempty"`
	MaxConcurrent  int        `json:"maxConcurrent,omitempty"`
	BaseDomain     string     `json:"baseDomain"`
	ImageSetRef    Ref        `json:"imageSetRef"`
	Platform       *kube.Part `json:"platform"`
	HibernateAfter string     `json:"hibernateAfter,omitempty"`
	ClaimLifetime  struct {
		Default string `json:"default,omitempty"`
		Maximum string `json:"maximum,omitempty"`
	} `json:"claimLifetime,omitzero"`
}

// PoolStatus counts a pool's unclaimed clusters.
type PoolStatus struct {
	Size       int        `json:"size"`
	Ready      int        `json:"ready"`
	Standby    int        `json:"standby"`
	Conditions Conditions `json:"conditions,omitempty"`
}

// ClaimSpec is the spec of a ClusterClaim.
type ClaimSpec struct {
	PoolName  string `json:"clusterPoolName"`
	Namespace string `json:"namespace,omitempty"`
	Lifetime  string `json:"lifetime,omitempty"`
}

// ClaimStatus is the status of a ClusterClaim.
type ClaimStatus struct {
	Conditions Conditions `json:"conditions,omitempty"`
	Lifetime   string     `json:"lifetime,omitempty"`
}

// InstallConditions are those that Hive and the SiteConfig operator copy from an install object.
var InstallConditions = [...]string{RequirementsMet, Completed, Failed, Stopped}

// Lifetime returns how long a claim may last: its own lifetime or the pool's default, capped by
// the pool's maximum. It is zero where there is none. pool may be nil.
func Lifetime(claim, pool *kube.Object) time.Duration {
	var limits PoolSpec
	if pool != nil {
		limits = *kube.As[PoolSpec](pool.Spec)
	}
	lifetime, _ := time.ParseDuration(cmp.Or(kube.As[ClaimSpec](claim.Spec).Lifetime, limits.ClaimLifetime.Default))
	if longest, err := time.ParseDuration(limits.ClaimLifetime.Maximum); err == nil && (lifetime == 0 || lifetime > longest) {
		return longest
	}
	return lifetime
}

// PoolOf returns the key of a claim's pool.
func PoolOf(claim *kube.Object) kube.Key {
	return kube.Key{Namespace: claim.Namespace, Name: kube.As[ClaimSpec](claim.Spec).PoolName}
}

// InstanceStatus is the status of a ClusterInstance.
type InstanceStatus struct {
	Conditions           Conditions         `json:"conditions,omitempty"`
	DeploymentConditions Conditions         `json:"deploymentConditions,omitempty"`
	DeploymentRef        Ref                `json:"clusterDeploymentRef,omitzero"`
	Manifests            []RenderedManifest `json:"manifestsRendered,omitempty"`
	ObservedGeneration   int64              `json:"observedGeneration,omitempty"`
}

// RenderedManifest is one object of a ClusterInstance. Its apiGroup is really the whole apiVersion.
type RenderedManifest struct {
	APIVersion string     `json:"apiGroup"`
	Kind       string     `json:"kind"`
	Name       string     `json:"name"`
	Namespace  string     `json:"namespace,omitempty"`
	SyncWave   int        `json:"syncWave"`
	Status     string     `json:"status"`
	Message    string     `json:"message,omitempty"`
	AppliedAt  clock.Time `json:"lastAppliedTime"`
}
