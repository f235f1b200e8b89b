// Package catalog reads what an index image holds, from `opm render` output or from PackageManifests:
// packages, their channels, and the upgrade graph of each.
package catalog

import (
	"slices"

	"github.com/blang/semver/v4"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Index is one catalog. It never changes once it is read.
type Index struct {
	// Packages are those in use. PackageManifests may list one name for several CatalogSources.
	Packages []*Package
	// listed has every package's name, in use or not, by the CatalogSource that it was listed for, if any.
	listed map[string][]string
}

// Names returns all that the index offers through a CatalogSource. PackageManifests that were listed for
// a CatalogSource of that name are all that it offers; under another name it is a mirror of every one.
func (x *Index) Names(source string) []string {
	if own := x.listed[source]; own != nil {
		return own
	}
	var all []string
	for _, name := range kube.Keys(x.listed) {
		all = append(all, x.listed[name]...)
	}
	return all
}

// Package returns one that is in use and that the index offers through a CatalogSource, or nil.
func (x *Index) Package(source, name string) *Package {
	for _, p := range x.Packages {
		if p.Name == name && (x.listed[source] == nil || p.source == source) {
			return p
		}
	}
	return nil
}

// Package is one operator in all its versions.
type Package struct {
	Name, DefaultChannel string
	Channels             []*Channel
	Deprecation          string
	// EdgesAssumed: it was read from a PackageManifest, which has none. The head then replaces every lower version.
	EdgesAssumed bool

	source string
}

// Channel returns the channel of a name, the default one for "", or nil.
func (p *Package) Channel(name string) *Channel {
	if name == "" {
		name = p.DefaultChannel
	}
	for _, c := range p.Channels {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// ChannelNames lists its channels.
func (p *Package) ChannelNames() (names []string) {
	for _, c := range p.Channels {
		names = append(names, c.Name)
	}
	return names
}

// Bundles lists those of all channels, each once.
func (p *Package) Bundles() (bundles []*Bundle) {
	for _, c := range p.Channels {
		for _, e := range c.Entries {
			if !slices.Contains(bundles, e.Bundle) {
				bundles = append(bundles, e.Bundle)
			}
		}
	}
	return bundles
}

// Channel is an upgrade graph.
type Channel struct {
	Name string
	// Entries has the head first, and the others by their distance from it.
	Entries     []Entry
	Deprecation string
}

// Entry is a bundle with its edges in one channel.
type Entry struct {
	*Bundle
	// upgrades names what it replaces or skips.
	upgrades  []string
	skipRange semver.Range
}

// Head returns the bundle that a new Subscription gets.
func (c *Channel) Head() *Bundle { return c.Entries[0].Bundle }

// Bundle returns the channel's bundle of a name, or nil.
func (c *Channel) Bundle(name string) *Bundle {
	for _, e := range c.Entries {
		if e.Name == name {
			return e.Bundle
		}
	}
	return nil
}

// Next returns the bundle nearest the head that upgrades an installed one, or nil.
func (c *Channel) Next(installed string, version semver.Version) *Bundle {
	for _, e := range c.Entries {
		if e.Name == installed {
			return nil // nothing further from the head is an upgrade, however wide its range
		}
		if slices.Contains(e.upgrades, installed) || e.skipRange != nil && e.skipRange(version) {
			return e.Bundle
		}
	}
	return nil
}

// Bundle is one version of an operator. Its name is that of its ClusterServiceVersion.
type Bundle struct {
	Name, Package, Image string
	Version              semver.Version
	// InstallModes is empty where the catalog does not tell.
	InstallModes []api.InstallMode
	// Owned are its kinds, and CRDs the whole definitions of those that the catalog has.
	Owned []api.OwnedCRD
	CRDs  []*kube.Object
	// Deployments is empty where the catalog does not tell.
	Deployments []string
	// Namespace is the one that it suggests.
	Namespace string
	// Requires names the packages and kinds that it depends on.
	Requires    []string
	Deprecation string
}
