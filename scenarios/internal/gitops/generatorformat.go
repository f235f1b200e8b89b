package gitops

import (
	"encoding/json"
	"reflect"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

// generatorFile is a PolicyGenerator. As in the real one, an unknown field is an error.
type generatorFile struct {
	At         yamlfile.Position
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name        string            `json:"name"`
		Annotations map[string]string `json:"annotations"`
	} `json:"metadata"`
	BindingDefaults struct {
		Name string `json:"name"`
	} `json:"placementBindingDefaults"`
	Defaults struct {
		policyOptions
		At            yamlfile.Position
		Namespace     string `json:"namespace"`
		OrderPolicies bool   `json:"orderPolicies"`
	} `json:"policyDefaults"`
	Policies    []policyEntry `json:"policies"`
	SetDefaults setOptions    `json:"policySetDefaults"`
	Sets        []setEntry    `json:"policySets"`
}

// templateOptions may be set on a manifest, its policy or the defaults.
type templateOptions struct {
	ComplianceType         string            `json:"complianceType"`
	MetadataComplianceType string            `json:"metadataComplianceType"`
	RecordDiff             string            `json:"recordDiff"`
	RecreateOption         string            `json:"recreateOption"`
	ObjectSelector         labelSelector     `json:"objectSelector"`
	RemediationAction      string            `json:"remediationAction"`
	Severity               string            `json:"severity"`
	PruneObjectBehavior    string            `json:"pruneObjectBehavior"`
	EvaluationInterval     api.ByState       `json:"evaluationInterval"`
	CustomMessage          api.ByState       `json:"customMessage"`
	NamespaceSelector      namespaceSelector `json:"namespaceSelector"`
	ExtraDependencies      []api.Dependency  `json:"extraDependencies"`
	IgnorePending          *bool             `json:"ignorePending"`
	GatekeeperAction       string            `json:"gatekeeperEnforcementAction"`
}

type labelSelector struct {
	MatchLabels      map[string]string `json:"matchLabels,omitzero"`
	MatchExpressions []requirement     `json:"matchExpressions,omitzero"`
}

// requirement is written with its values even if it has none.
type requirement struct {
	Key      string   `json:"key"`
	Operator string   `json:"operator"`
	Values   []string `json:"values"`
}

func (r requirement) MarshalJSON() ([]byte, error) {
	return json.Marshal(tree{"key": r.Key, "operator": r.Operator, "values": append([]string{}, r.Values...)})
}

type namespaceSelector struct {
	labelSelector
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
}

type hubTemplateOptions struct {
	ServiceAccountName string `json:"serviceAccountName"`
}

type policyOptions struct {
	templateOptions
	Categories         []string           `json:"categories"`
	Controls           []string           `json:"controls"`
	Standards          []string           `json:"standards"`
	Description        string             `json:"description"`
	Disabled           *bool              `json:"disabled"`
	CopyPolicyMetadata *bool              `json:"copyPolicyMetadata"`
	Consolidate        *bool              `json:"consolidateManifests"`
	OrderManifests     *bool              `json:"orderManifests"`
	InformGatekeeper   *bool              `json:"informGatekeeperPolicies"`
	InformKyverno      *bool              `json:"informKyvernoPolicies"`
	Dependencies       []api.Dependency   `json:"dependencies"`
	HubTemplateOptions hubTemplateOptions `json:"hubTemplateOptions"`
	Annotations        map[string]string  `json:"policyAnnotations"`
	Labels             map[string]string  `json:"policyLabels"`
	ConfigAnnotations  map[string]string  `json:"configurationPolicyAnnotations"`
	Sets               []string           `json:"policySets"`
	Placement          *placementOptions  `json:"placement"`
	GeneratePlacement  *bool              `json:"generatePolicyPlacement"`
	PlacementWhenInSet *bool              `json:"generatePlacementWhenInSet"`
}

type policyEntry struct {
	policyOptions
	At        yamlfile.Position
	Name      string          `json:"name"`
	Manifests []manifestEntry `json:"manifests"`
}

type manifestEntry struct {
	templateOptions
	At      yamlfile.Position
	Name    string           `json:"name"`
	Path    string           `json:"path"`
	Patches []*yamlfile.Node `json:"patches"`
	OpenAPI struct {
		Path string `json:"path"`
	} `json:"openapi"`
}

// placementOptions has the fields of older generators too, which made PlacementRules.
type placementOptions struct {
	At               yamlfile.Position
	Name             string         `json:"name"`
	LabelSelector    *yamlfile.Node `json:"labelSelector"`
	PlacementName    string         `json:"placementName"`
	PlacementPath    string         `json:"placementPath"`
	ClusterSelector  *yamlfile.Node `json:"clusterSelector"`
	ClusterSelectors *yamlfile.Node `json:"clusterSelectors"`
	RuleName         string         `json:"placementRuleName"`
	RulePath         string         `json:"placementRulePath"`
}

type setOptions struct {
	Placement         *placementOptions `json:"placement"`
	GeneratePlacement *bool             `json:"generatePolicySetPlacement"`
}

type setEntry struct {
	setOptions
	At          yamlfile.Position
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Policies    []string `json:"policies"`
}

// inherit fills the fields that own leaves unset from the level above.
func inherit[T any](own *T, above T) {
	into, from := reflect.ValueOf(own).Elem(), reflect.ValueOf(above)
	for _, field := range reflect.VisibleFields(into.Type()) {
		value, inherited := into.FieldByIndex(field.Index), from.FieldByIndex(field.Index)
		if field.Anonymous {
			continue
		}
		if byState, ok := value.Addr().Interface().(*api.ByState); ok {
			inherit(byState, inherited.Interface().(api.ByState))
		} else if value.IsZero() {
			value.Set(inherited)
		}
	}
}

func isOn(setting *bool, otherwise bool) bool {
	if setting == nil {
		return otherwise
	}
	return *setting
}

// put adds the entries that have a value.
func put(into, entries tree) tree {
	for key, value := range entries {
		if !reflect.ValueOf(value).IsZero() {
			into[key] = plain(value)
		}
	}
	return into
}
