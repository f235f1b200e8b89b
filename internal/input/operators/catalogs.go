package operators

import (
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/catalog"
	"github.com/snosim/snosim/internal/kube"
)

// imageIndex is one entry of a scenario's catalogs.
type imageIndex struct {
	image *regexp.Regexp
	*catalog.Index
}

// ImagePattern compiles an image with wildcards. Unlike in a path, * crosses slashes.
func ImagePattern(image string) *regexp.Regexp {
	return regexp.MustCompile("^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(image)) + "$")
}

// AddCatalog says what the images of a pattern hold, and fills in what their bundles do not tell.
// isClusterScoped is asked about the kinds that nothing else describes.
func (s *Set) AddCatalog(image string, index *catalog.Index, isClusterScoped func(*kube.Kind) bool) {
	s.catalogs = append(s.catalogs, imageIndex{ImagePattern(image), index})
	for _, p := range index.Packages {
		facts := s.Facts(p.Name, "")
		for _, channel := range p.Channels {
			for _, entry := range channel.Entries {
				s.complete(entry.Bundle, channel.Name, isClusterScoped)
				if entry.Deployments == nil {
					entry.Deployments = []string{facts.Deployment}
				}
			}
		}
	}
}

// complete gives a bundle a CRD for each of its kinds. One that names none gets those described for its package.
func (s *Set) complete(b *catalog.Bundle, channel string, isClusterScoped func(*kube.Kind) bool) {
	b.CRDs = slices.DeleteFunc(b.CRDs, func(crd *kube.Object) bool { return api.Defined(crd) == nil })
	add := func(crd *kube.Object) {
		if !slices.ContainsFunc(api.AllDefined(b.CRDs), api.Defined(crd).Is) {
			b.CRDs = append(b.CRDs, crd)
		}
	}
	for _, d := range s.kinds[b.Package] {
		if (d.own || b.Owned == nil) && d.After == "" && d.isOn(channel) {
			add(d.crd)
		}
	}
	for _, kind := range kindsOf(b.Owned) {
		kind.Namespaced = !isClusterScoped(kind)
		for _, d := range s.kinds[b.Package] {
			if kind.Describes(d.APIVersion, d.Kind.Kind) {
				kind.Namespaced = !d.ClusterScoped
			}
		}
		add(api.Definition(kind))
	}
}

// kindsOf gathers the versions of each kind. A group without a dot cannot be a CRD's.
func kindsOf(owned []api.OwnedCRD) (kinds []*kube.Kind) {
	for _, o := range owned {
		plural, group, _ := strings.Cut(o.Name, ".")
		kind := kube.NewKind(group+"/"+o.Version, o.Kind, plural, true)
		switch at := slices.IndexFunc(kinds, kind.Is); {
		case !strings.Contains(group, ".") || o.Kind == "" || o.Version == "":
		case at < 0:
			kinds = append(kinds, kind)
		case o.Version != kinds[at].Version && !slices.Contains(kinds[at].OtherVersions, o.Version):
			kinds[at].OtherVersions = append(kinds[at].OtherVersions, o.Version)
		}
	}
	return kinds
}

// HasCatalogs reports whether the scenario gives any.
func (s *Set) HasCatalogs() bool { return s.catalogs != nil }

// Offer is what a CatalogSource has of one package.
type Offer struct {
	// Assumed: no index of the scenario tells, and the package is taken to be there.
	Assumed bool
	// Package is nil if that is so, or if the index lacks it.
	Package *catalog.Package
}

// Offer looks a package up in each index whose image a CatalogSource has. The first that has it wins.
func (s *Set) Offer(source, image, pkg string) Offer {
	offer := Offer{Assumed: true}
	for _, c := range s.catalogs {
		if !c.image.MatchString(image) {
			continue
		}
		if p := c.Package(source, pkg); p != nil {
			return Offer{Package: p}
		}
		if slices.Contains(c.Names(source), pkg) { // a template named it, so it was not kept
			return Offer{Assumed: true}
		}
		offer.Assumed = false
	}
	return offer
}

// Offered lists all the packages of a CatalogSource, as far as the scenario's indexes tell.
func (s *Set) Offered(source, image string) (names []string) {
	for _, c := range s.catalogs {
		if c.image.MatchString(image) {
			names = append(names, c.Names(source)...)
		}
	}
	return names
}

// packages returns the catalogs' of a name, or all for "".
func (s *Set) packages(name string) (found []*catalog.Package) {
	for _, c := range s.catalogs {
		for _, p := range c.Packages {
			if name == "" || p.Name == name {
				found = append(found, p)
			}
		}
	}
	return found
}

// bundles returns those of all catalogs, by rising version.
func (s *Set) bundles() (found []*catalog.Bundle) {
	for _, p := range s.packages("") {
		found = append(found, p.Bundles()...)
	}
	slices.SortStableFunc(found, func(a, b *catalog.Bundle) int { return a.Version.Compare(b.Version) })
	return found
}
