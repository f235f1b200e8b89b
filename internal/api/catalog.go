package api

import (
	"github.com/distribution/reference"

	"github.com/snosim/snosim/internal/kube"
)

// GlobalCatalogs is the namespace whose catalogs serve every other, and RedHatCatalog the chief of the default ones.
const (
	GlobalCatalogs = "openshift-marketplace"
	RedHatCatalog  = "redhat-operators"
)

// ManagedBy is the annotation that has the value Marketplace on a default catalog.
const (
	ManagedBy   = "operatorframework.io/managed-by"
	Marketplace = "marketplace-operator"
)

// CatalogSpec is the spec of a CatalogSource.
type CatalogSpec struct {
	SourceType string `json:"sourceType,omitempty"`
	Image      string `json:"image,omitempty"`
	Address    string `json:"address,omitempty"`
	ConfigMap  string `json:"configMap,omitempty"`
}

// imageTemplate is the annotation from which OLM makes a CatalogSource's image, in place of the one in its spec.
const imageTemplate = "olm.catalogImageTemplate"

type imageFault bool

// HasBadImage reports whether a CatalogSource's image is one that a kubelet cannot even parse.
func HasBadImage(source *kube.Object) bool {
	return source.Annotations[imageTemplate] == "" && bool(kube.Memo(source.Spec, func() imageFault {
		image := kube.As[CatalogSpec](source.Spec).Image
		_, err := reference.ParseNormalizedNamed(image)
		return image != "" && err != nil
	}))
}

// CatalogStatus is the status of a CatalogSource.
type CatalogStatus struct {
	ConnectionState struct {
		LastObservedState string `json:"lastObservedState"`
	} `json:"connectionState,omitzero"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}

// The states of a catalog that serves, and of one that is about to. CatalogInvalid is the reason why one has no state.
const (
	CatalogReady      = "READY"
	CatalogConnecting = "CONNECTING"
	CatalogInvalid    = "SpecInvalidError"
)

// CatalogState returns a CatalogSource's connection state; none for nil.
func CatalogState(catalog *kube.Object) string {
	if catalog == nil {
		return ""
	}
	return kube.As[CatalogStatus](catalog.Status).ConnectionState.LastObservedState
}

// OperatorHubSpec says whether the default catalogs exist.
type OperatorHubSpec struct {
	DisableAllDefaultSources bool `json:"disableAllDefaultSources,omitempty"`
	Sources                  []struct {
		Name     string `json:"name"`
		Disabled bool   `json:"disabled"`
	} `json:"sources,omitempty"`
}

// Disables reports whether a default catalog is off. An entry of sources overrides the switch for all.
func (s *OperatorHubSpec) Disables(name string) bool {
	disabled := s.DisableAllDefaultSources
	for _, source := range s.Sources {
		if source.Name == name {
			disabled = source.Disabled
		}
	}
	return disabled
}

// PackageStatus is the status of a PackageManifest: one package, as one catalog offers it.
type PackageStatus struct {
	Name             string           `json:"packageName"`
	Catalog          string           `json:"catalogSource"`
	CatalogNamespace string           `json:"catalogSourceNamespace"`
	DefaultChannel   string           `json:"defaultChannel"`
	Channels         []PackageChannel `json:"channels"`
	Deprecation      *Deprecation     `json:"deprecation,omitempty"`
}

// PackageChannel is one channel of a PackageManifest. Its entries are the newest first.
type PackageChannel struct {
	Name        string         `json:"name"`
	Head        string         `json:"currentCSV"`
	Description CSVDescription `json:"currentCSVDesc"`
	Entries     []PackageEntry `json:"entries,omitempty"`
	Deprecation *Deprecation   `json:"deprecation,omitempty"`
}

// CSVDescription tells of the head of a channel.
type CSVDescription struct {
	Version      string            `json:"version,omitempty"`
	InstallModes []InstallMode     `json:"installModes,omitempty"`
	Annotations  map[string]string `json:"annotations,omitempty"`
	CRDs         CRDDescriptions   `json:"customresourcedefinitions,omitzero"`
}

// PackageEntry is one bundle of a channel.
type PackageEntry struct {
	Name        string       `json:"name"`
	Version     string       `json:"version,omitempty"`
	Deprecation *Deprecation `json:"deprecation,omitempty"`
}

// Deprecation says why a package, channel or bundle should no longer be used.
type Deprecation struct {
	Message string `json:"message"`
}

// SuggestedNamespace is the annotation in which a bundle names the namespace to install it in.
const SuggestedNamespace = "operatorframework.io/suggested-namespace"
