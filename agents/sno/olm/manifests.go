package olm

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/catalog"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/kube"
)

// listing is one package as one CatalogSource offers it.
type listing struct {
	source *kube.Object
	// pkg is nil if it is assumed.
	pkg *catalog.Package
}

const listedLabel = "snosim.io/listed"

// publish keeps a PackageManifest for each package in use. The real ones are not stored, and a global catalog's show in
// every namespace; these are in the catalog's own, and in default, where OperatorPolicies look.
func (m *manager) publish(kube.Key) error {
	var sources []*kube.Object
	for _, source := range m.API.List(api.CatalogSource, "") {
		if api.CatalogState(source) == api.CatalogReady {
			sources = append(sources, source)
		}
	}
	kept := map[kube.Key]bool{}
	for _, name := range m.packagesInUse() {
		for _, l := range m.listings(name, sources) {
			if err := m.list(name, l, kept); err != nil {
				return err
			}
		}
	}
	return m.API.Delete(slices.DeleteFunc(m.API.List(api.PackageManifest, ""), func(o *kube.Object) bool {
		return kept[o.Key()] || o.Labels[listedLabel] == ""
	})...)
}

func (m *manager) packagesInUse() (names []string) {
	for _, use := range m.operators.Uses {
		names = append(names, use.Package)
	}
	for _, policy := range m.API.List(api.OperatorPolicy, "") { // the hub may have filled in a template
		names = append(names, packageIn(policy))
	}
	names = slices.DeleteFunc(names, func(name string) bool { return validation.IsDNS1123Subdomain(name) != nil })
	slices.Sort(names)
	return slices.Compact(names)
}

// listings puts first the catalog that the input subscribes to, and then the one that is known for the package.
// Of those that no index tells of, only the first is taken to have it.
func (m *manager) listings(name string, sources []*kube.Object) (found []listing) {
	usual := m.operators.Facts(name, "").Catalog
	rank := func(source *kube.Object) int {
		switch {
		case slices.ContainsFunc(m.operators.Uses, func(u operators.Use) bool { return u.Package == name && u.Source == source.Name }):
			return 0
		case source.Name == usual:
			return 1
		case source.Annotations[api.ManagedBy] != api.Marketplace:
			return 2
		}
		return 3
	}
	sources = slices.Clone(sources)
	slices.SortStableFunc(sources, func(a, b *kube.Object) int { return rank(a) - rank(b) })
	for _, source := range sources {
		offer := m.operators.Offer(source.Name, imageOf(source), name)
		if offer.Package != nil || offer.Assumed && found == nil && rank(source) < 3 {
			found = append(found, listing{source, offer.Package})
		}
	}
	return found
}

func (m *manager) list(name string, l listing, kept map[kube.Key]bool) error {
	namespaces := []string{l.source.Namespace}
	if l.source.Namespace == api.GlobalCatalogs {
		namespaces = append(namespaces, "default")
	}
	for _, namespace := range namespaces {
		wanted := api.PackageManifest.New(namespace, name)
		if kept[wanted.Key()] { // the real ones repeat the name
			wanted.Name += "." + l.source.Name
		}
		kept[wanted.Key()] = true
		wanted.Labels = m.listedLabels(l.source.Key())
		if err := m.put(wanted, m.packageStatus(name, l)); err != nil {
			return err
		}
	}
	return nil
}

// put leaves alone a PackageManifest that the user gave.
func (m *manager) put(wanted *kube.Object, status *kube.Part) (err error) {
	found := m.API.Get(api.PackageManifest, wanted.Key())
	switch {
	case found == nil:
		found, err = m.API.Create(wanted)
	case found.Labels[listedLabel] == "":
		return nil
	default:
		found, err = m.API.Save(found, found.WithLabels(wanted.Labels))
	}
	if err != nil {
		return err
	}
	return reconcile.Err(m.API.SetStatus(found, status))
}

func (m *manager) packageStatus(name string, l listing) *kube.Part {
	type key struct {
		name, minor string
		source      kube.Key
		pkg         *catalog.Package
	}
	minor := api.MinorOn(m.API)
	return once(m.parts, key{name, minor, l.source.Key(), l.pkg}, func() *kube.Part {
		p := l.pkg
		if p == nil {
			p = m.operators.AssumePackage(name, minor)
		}
		status := p.Status()
		status.Catalog, status.CatalogNamespace = l.source.Name, l.source.Namespace
		return kube.Of(status)
	})
}
