package stockhub

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

//go:embed acm.yaml
var text []byte

type data struct {
	Kinds      []operators.Kind `json:"kinds"`
	Namespaces []string         `json:"namespaces"`
	AddOns     []string         `json:"addOns"`
	Singletons []map[string]any `json:"singletons"`
	Objects    []map[string]any `json:"objects"`
}

var load = sync.OnceValue(func() (d data) {
	yamlfile.MustDecode("acm.yaml", text, &d)
	return d
})

// MultiClusterHub is the kind whose one object configures ACM.
var MultiClusterHub = kube.NewKind("operator.open-cluster-management.io/v1", "MultiClusterHub", "", true)

// Kinds returns the kinds that ACM brings to a hub, beyond those of api.HubCustom.
var Kinds = sync.OnceValue(func() []*kube.Kind {
	kinds := []*kube.Kind{MultiClusterHub}
	for _, kind := range load().Kinds {
		kinds = append(kinds, kind.Describe())
	}
	return kinds
})

// Installed returns what installing a release of ACM, such as acm-2.16, leaves on a hub, in an order in which it
// can be created. given are the user's objects, and those that policies want. Where a hub has only one
// of something under a name of its owner's choice, it takes the name that they have for it.
func Installed(release string, given []*kube.Object) (objects []*kube.Object) {
	for _, name := range load().Namespaces {
		objects = append(objects, api.Namespace.New("", name))
	}
	versions := versionsOf(release)
	for _, tree := range load().Objects {
		objects = append(objects, filled(tree, versions))
	}
	for _, tree := range load().Singletons {
		o := filled(tree, versions)
		at := slices.IndexFunc(given, func(other *kube.Object) bool { return isSameThing(o, other) })
		if at >= 0 {
			o.Name = given[at].Name
		}
		objects = append(objects, o)
	}
	for _, name := range load().AddOns {
		addOn := kube.NewKind(api.AddOn.APIVersion, "ClusterManagementAddOn", "", false).New("", name)
		objects = append(objects, addOn.WithSpec(kube.OfTree(map[string]any{"installStrategy": map[string]any{"type": "Manual"}})))
	}
	return objects
}

// isSameThing tells Subscriptions apart by their package.
func isSameThing(singleton, other *kube.Object) bool {
	if other.Kind != singleton.Kind || other.Namespace != singleton.Namespace || kube.GroupOf(other.APIVersion) != kube.GroupOf(singleton.APIVersion) {
		return false
	}
	return kube.Text(other.Spec.Tree(), "name") == kube.Text(singleton.Spec.Tree(), "name")
}

// engineLag is how many minor versions the multicluster engine is behind the ACM that it comes with.
const engineLag = 5

func versionsOf(release string) *strings.Replacer {
	acm := strings.TrimPrefix(release, "acm-")
	major, minor, _ := strings.Cut(acm, ".")
	number, _ := strconv.Atoi(minor) // a test holds every release to this form
	return strings.NewReplacer("${acm}", acm, "${engine}", fmt.Sprintf("%s.%d", major, number-engineLag))
}

func filled(tree map[string]any, versions *strings.Replacer) *kube.Object {
	o, err := kube.FromTree(kube.Map(kube.MapText(tree, versions.Replace)))
	if err != nil {
		panic(err) // the data is the project's own, and a test loads it
	}
	return o
}
