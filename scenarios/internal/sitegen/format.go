package sitegen

import "github.com/snosim/snosim/internal/input/yamlfile"

// These types are the fields that the generator reads. Their Go names are those that users' .tmpl files use.

type siteConfig struct {
	APIVersion string         `json:"apiVersion"`
	Kind       string         `json:"kind"`
	Metadata   map[string]any `json:"metadata"`
	Spec       site           `json:"spec"`
}

type site struct {
	BaseDomain             string            `json:"baseDomain"`
	BiosConfigRef          fileRef           `json:"biosConfigRef"`
	ClusterImageSetNameRef string            `json:"clusterImageSetNameRef"`
	Clusters               []cluster         `json:"clusters"`
	CrAnnotations          annotations       `json:"crAnnotations"`
	CrTemplates            map[string]string `json:"crTemplates"`
	PullSecretRef          nameRef           `json:"pullSecretRef"`
	SshPrivateKeySecretRef nameRef           `json:"sshPrivateKeySecretRef"` //nolint:revive // templates spell it so
	SshPublicKey           string            `json:"sshPublicKey"`           //nolint:revive // templates spell it so
}

type cluster struct {
	AdditionalNTPSources       []string          `json:"additionalNTPSources"`
	ApiVIP                     string            `json:"apiVIP"`  //nolint:revive // templates spell it so
	ApiVIPs                    []string          `json:"apiVIPs"` //nolint:revive // templates spell it so
	BiosConfigRef              fileRef           `json:"biosConfigRef"`
	CPUArchitecture            string            `json:"cpuArchitecture"`
	CPUPartitioning            string            `json:"cpuPartitioningMode"`
	ClusterImageSetNameRef     string            `json:"clusterImageSetNameRef"`
	ClusterLabels              map[string]string `json:"clusterLabels"`
	ClusterName                string            `json:"clusterName"`
	ClusterNetwork             []podNetwork      `json:"clusterNetwork"`
	CrAnnotations              annotations       `json:"crAnnotations"`
	CrSuppression              []string          `json:"crSuppression"`
	CrTemplates                map[string]string `json:"crTemplates"`
	DiskEncryption             encryption        `json:"diskEncryption"`
	ExtraManifestPath          string            `json:"extraManifestPath"`
	ExtraManifests             extraManifests    `json:"extraManifests"`
	HoldInstallation           bool              `json:"holdInstallation"`
	IgnitionConfigOverride     string            `json:"ignitionConfigOverride"`
	IngressVIP                 string            `json:"ingressVIP"`
	IngressVIPs                []string          `json:"ingressVIPs"`
	InstallConfigOverrides     string            `json:"installConfigOverrides"`
	MachineNetwork             []network         `json:"machineNetwork"`
	MergeDefaultMachineConfigs bool              `json:"mergeDefaultMachineConfigs"`
	NetworkType                string            `json:"networkType"`
	Nodes                      []node            `json:"nodes"`
	PlatformType               string            `json:"platformType"`
	Proxy                      proxy             `json:"proxy"`
	ServiceNetwork             []string          `json:"serviceNetwork"`
	SiteConfigMap              siteConfigMap     `json:"siteConfigMap"`

	// These follow from the nodes.
	ClusterType            string
	NumMasters, NumWorkers int
	written                *yamlfile.Node
}

type node struct {
	AutomatedCleaningMode  string            `json:"automatedCleaningMode"`
	BiosConfigRef          fileRef           `json:"biosConfigRef"`
	BmcAddress             string            `json:"bmcAddress"`
	BmcCredentialsName     nameRef           `json:"bmcCredentialsName"`
	BootMACAddress         string            `json:"bootMACAddress"`
	BootMode               string            `json:"bootMode"`
	CPUArchitecture        string            `json:"cpuArchitecture"`
	Cpuset                 string            `json:"cpuset"`
	CrAnnotations          annotations       `json:"crAnnotations"`
	CrSuppression          []string          `json:"crSuppression"`
	CrTemplates            map[string]string `json:"crTemplates"`
	DiskPartition          []disk            `json:"diskPartition"`
	HostName               string            `json:"hostName"`
	IgnitionConfigOverride string            `json:"ignitionConfigOverride"`
	InstallerArgs          string            `json:"installerArgs"`
	IronicInspect          string            `json:"ironicInspect"`
	NodeLabels             map[string]string `json:"nodeLabels"`
	NodeNetwork            nodeNetwork       `json:"nodeNetwork"`
	Role                   string            `json:"role"`
	RootDeviceHints        map[string]any    `json:"rootDeviceHints"`
	UserData               map[string]any    `json:"userData"`
}

type (
	nameRef struct {
		Name string `json:"name"`
	}
	fileRef struct {
		FilePath string `json:"filePath"`
	}
	annotations struct {
		Add map[string]map[string]string `json:"add"`
	}
	network struct {
		Cidr string `json:"cidr"`
	}
	podNetwork struct {
		Cidr       string `json:"cidr"`
		HostPrefix int    `json:"hostPrefix"`
	}
	proxy struct {
		HttpProxy  string `json:"httpProxy"`  //nolint:revive // templates spell it so
		HttpsProxy string `json:"httpsProxy"` //nolint:revive // templates spell it so
		NoProxy    string `json:"noProxy"`
	}
	encryption struct {
		Type string `json:"type"`
		Tang []struct {
			URL        string `json:"url"`
			Thumbprint string `json:"thumbprint"`
		} `json:"tang"`
		Tpm2 struct {
			PCRList string `json:"pcrList"`
		} `json:"tpm2"`
	}
	extraManifests struct {
		SearchPaths *[]string `json:"searchPaths"`
		Filter      filter    `json:"filter"`
	}
	filter struct {
		InclusionDefault string   `json:"inclusionDefault"`
		Exclude          []string `json:"exclude"`
		Include          []string `json:"include"`
	}
	siteConfigMap struct {
		Name      string            `json:"name"`
		Namespace string            `json:"namespace"`
		Data      map[string]string `json:"data"`
	}
	nodeNetwork struct {
		Config     map[string]any `json:"config"`
		Interfaces []struct {
			Name       string `json:"name"`
			MacAddress string `json:"macAddress"`
		} `json:"interfaces"`
	}
	disk struct {
		Device     string      `json:"device"`
		Partitions []partition `json:"partitions"`
	}
	partition struct {
		At               yamlfile.Position
		MountPoint       string `json:"mount_point"`
		Size             int    `json:"size"`
		Start            int    `json:"start"`
		FileSystemFormat string `json:"file_system_format"`
		// These follow from the mount point.
		MountFileName, Label string
	}
)
