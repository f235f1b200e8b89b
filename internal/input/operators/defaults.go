package operators

import (
	"sync"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// defaultCatalog is a CatalogSource that the marketplace operator keeps.
type defaultCatalog struct {
	name, index, title string
	priority           int64
	// last is the last version of OpenShift that has it, if it is gone.
	last string
}

var defaultCatalogs = []defaultCatalog{
	{api.RedHatCatalog, "redhat-operator-index", "Red Hat Operators", -100, ""},
	{"certified-operators", "certified-operator-index", "Certified Operators", -200, ""},
	{"redhat-marketplace", "redhat-marketplace-index", "Red Hat Marketplace", -300, "4.21"},
	{"community-operators", "community-operator-index", "Community Operators", -400, ""},
}

var defaultsByMinor sync.Map

// DefaultCatalogs returns the CatalogSources of a minor version of OpenShift, such as 4.21. They are shared.
func DefaultCatalogs(minor string) []*kube.Object {
	known, is := defaultsByMinor.Load(minor)
	if !is {
		known, _ = defaultsByMinor.LoadOrStore(minor, makeDefaults(minor))
	}
	sources, _ := known.([]*kube.Object) // nothing else is stored
	return sources
}

func makeDefaults(minor string) (sources []*kube.Object) {
	for _, d := range defaultCatalogs {
		if d.last != "" && versionOf(minor).GT(versionOf(d.last)) {
			continue
		}
		source := api.CatalogSource.New(api.GlobalCatalogs, d.name)
		source.Annotations = map[string]string{api.ManagedBy: api.Marketplace}
		source.Spec = kube.OfTree(map[string]any{
			"sourceType": "grpc", "image": "registry.redhat.io/redhat/" + d.index + ":v" + minor,
			"displayName": d.title, "publisher": "Red Hat", "priority": d.priority,
			"updateStrategy": map[string]any{"registryPoll": map[string]any{"interval": "10m"}},
		})
		sources = append(sources, source)
	}
	return sources
}
