// Package operators describes operators as data: what catalogs offer, which kinds a package brings, and what
// status or objects follow which object after what delay. Scenarios add to the shipped ones.
package operators

import (
	"embed"
	"slices"
	"sync"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Operator is one operator.
type Operator struct {
	At      yamlfile.Position `json:"-"`
	Package string            `json:"package,omitempty" doc:"The OLM package that installs it. Leave it out for one that every SNO has."`
	Kinds   []Kind            `json:"kinds,omitempty" doc:"The kinds that it brings. They are served once it is installed."`
	Rules   []Rule            `json:"rules,omitempty" doc:"What it does once it runs."`

	Since          string        `json:"since,omitempty" doc:"The OpenShift version, such as \"4.18\", from which the fields below hold. They count only where catalogs has no index."`
	Catalog        string        `json:"catalog,omitempty" doc:"The default CatalogSource that offers it. Default: redhat-operators."`
	Channels       []string      `json:"channels,omitempty" doc:"Its channels, beside those already known; * stands for a number. Default: any."`
	DefaultChannel string        `json:"defaultChannel,omitempty" doc:"The channel of a Subscription that names none. ${minor} stands for OpenShift's, such as 4.21. Default: stable."`
	Version        string        `json:"version,omitempty" doc:"The version on a channel whose name has none, likewise with ${minor}. Default: 1.0.0."`
	CSVPrefix      string        `json:"csvPrefix,omitempty" doc:"What comes before the version in its ClusterServiceVersion's name. Default: the package and .v"`
	InstallModes   []InstallMode `json:"installModes,omitempty" doc:"The namespaces that it can watch. Default: any."`
	Namespace      string        `json:"namespace,omitempty" doc:"The namespace that it suggests to an OperatorPolicy."`
	Deployment     string        `json:"deployment,omitempty" doc:"The name of its Deployment. Default: the package."`
}

// InstallMode is a set of namespaces that an OperatorGroup may ask an operator to watch.
type InstallMode string

// Values implements yamlfile.Enum.
func (InstallMode) Values() []string {
	return []string{api.OwnNamespace, api.SingleNamespace, api.MultiNamespace, api.AllNamespaces}
}

// Kind is a kind that an operator brings.
type Kind struct {
	APIVersion    string   `json:"apiVersion" doc:"Group and version, such as ptp.openshift.io/v1."`
	Kind          string   `json:"kind" doc:"The kind's name."`
	Plural        string   `json:"plural,omitempty" doc:"Its resource name, where that is irregular."`
	ClusterScoped bool     `json:"clusterScoped,omitempty" doc:"True if its objects have no namespace."`
	AlsoVersions  []string `json:"alsoVersions,omitempty" doc:"Other versions that are served."`
	NotOnChannels []string `json:"notOnChannels,omitempty" doc:"Channels of the package that do not bring it; * is a wildcard."`
	After         string   `json:"after,omitempty" doc:"Another kind of this apiVersion. This one is served only once an object of that one exists."`
}

// Describe returns the kind as a cluster serves it.
func (k Kind) Describe() *kube.Kind {
	kind := kube.NewKind(k.APIVersion, k.Kind, k.Plural, !k.ClusterScoped)
	kind.OtherVersions = k.AlsoVersions
	return kind
}

// Rule is one reaction. Its strings may use ${cluster}, ${node}, the trigger's fields as in
// ${metadata.name}, and ${hash}, which changes with the trigger's spec.
type Rule struct {
	At     yamlfile.Position `json:"-"`
	When   Trigger           `json:"when,omitzero" doc:"The objects that it reacts to. Leave it out to act once the operator runs."`
	Before string            `json:"before,omitempty" doc:"Only on OpenShift before this version, such as \"4.16\"."`
	After  yamlfile.Duration `json:"after,omitempty" doc:"The delay. Default: none."`
	Status map[string]any    `json:"status,omitempty" doc:"Status to merge into the object."`
	Create []map[string]any  `json:"create,omitempty" doc:"Objects to create or update, each with its status."`
}

// HoldsOn reports whether the rule is one of a cluster's version of OpenShift.
func (r *Rule) HoldsOn(cluster kube.Reader) bool {
	return r.Before == "" || api.Ordinal(api.MinorOn(cluster)) < api.Ordinal(r.Before)
}

// Trigger matches objects.
type Trigger struct {
	APIVersion string `json:"apiVersion" doc:"Their group and version."`
	Kind       string `json:"kind" doc:"Their kind."`
	Name       string `json:"name,omitempty" doc:"Only the object of this name."`
	Has        string `json:"has,omitempty" doc:"Only objects whose spec has this key, at any depth."`
}

// Matches reports whether the rule reacts to an object.
func (t Trigger) Matches(o *kube.Object) bool {
	if t.Kind != o.Kind || kube.GroupOf(t.APIVersion) != kube.GroupOf(o.APIVersion) || t.Name != "" && t.Name != o.Name {
		return false
	}
	found := t.Has == ""
	if !found {
		kube.Walk(o.Spec.Tree(), func(m map[string]any) { found = found || m[t.Has] != nil })
	}
	return found
}

//go:embed packages.yaml shipped.yaml
var files embed.FS

// Shipped returns the operators that the DU profiles need.
var Shipped = sync.OnceValue(func() []Operator { return slices.Concat(load("packages.yaml"), load("shipped.yaml")) })

func load(name string) (list []Operator) {
	text, _ := files.ReadFile(name) // it is embedded
	yamlfile.MustDecode(name, text, &list)
	return list
}
