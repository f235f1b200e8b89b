package operators

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/catalog"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Facts is what is taken to be so of a package that no index tells of: all its descriptions in one.
type Facts struct {
	Operator
	// Known is false if nothing describes it.
	Known bool
	// followsOpenShift: its versions are OpenShift's.
	followsOpenShift bool
}

// Facts returns those that hold in a minor version of OpenShift, such as 4.21.
func (s *Set) Facts(pkg, minor string) Facts {
	f := Facts{Operator: Operator{
		Package: pkg, Catalog: api.RedHatCatalog, DefaultChannel: "stable", Version: "1.0.0", CSVPrefix: pkg + ".v", Deployment: pkg,
	}}
	for _, o := range s.All {
		if o.Package != pkg || pkg == "" || o.Since != "" && versionOf(minor).LT(versionOf(o.Since)) {
			continue
		}
		f.Known = true
		f.Channels = append(f.Channels, o.Channels...)
		f.Catalog = cmp.Or(o.Catalog, f.Catalog)
		f.DefaultChannel = cmp.Or(o.DefaultChannel, f.DefaultChannel)
		f.Version = cmp.Or(o.Version, f.Version)
		f.CSVPrefix = cmp.Or(o.CSVPrefix, f.CSVPrefix)
		f.Namespace = cmp.Or(o.Namespace, f.Namespace)
		f.Deployment = cmp.Or(o.Deployment, f.Deployment)
		if o.InstallModes != nil {
			f.InstallModes = o.InstallModes
		}
	}
	f.DefaultChannel = strings.ReplaceAll(f.DefaultChannel, "${minor}", minor)
	f.followsOpenShift = strings.Contains(f.Version, "${minor}")
	f.Version = strings.ReplaceAll(f.Version, "${minor}", minor)
	return f
}

// versionOf returns 0.0.0 for a text that is no version.
func versionOf(text string) semver.Version {
	version, _ := semver.ParseTolerant(text) // it is zero then
	return version
}

var (
	lastNumber   = regexp.MustCompile(`[0-9]+$`)
	channelMinor = regexp.MustCompile(`([0-9]+\.[0-9]+)(\.x)?$`)
	namedVersion = regexp.MustCompile(`\.v?([0-9]+\.[0-9]+\.[0-9]+.*)$`)
)

// VersionIn returns the version that a CSV's name shows, or 0.0.0.
func VersionIn(csv string) semver.Version {
	named := namedVersion.FindStringSubmatch(csv)
	if named == nil {
		return semver.Version{}
	}
	return versionOf(named[1])
}

// ChannelsLike returns its channels, with the number that a name ends in for each wildcard.
func (f Facts) ChannelsLike(channel string) (names []string) {
	for _, pattern := range f.Channels {
		names = append(names, strings.ReplaceAll(pattern, "*", cmp.Or(lastNumber.FindString(channel), "N")))
	}
	return names
}

// HasChannel reports whether a channel is known, or nothing is known of channels.
func (f Facts) HasChannel(channel string) bool {
	return f.Channels == nil || channel == f.DefaultChannel || slices.ContainsFunc(f.Channels, func(pattern string) bool {
		start, end, wild := strings.Cut(pattern, "*")
		number := strings.TrimSuffix(strings.TrimPrefix(channel, start), end)
		return channel == pattern && !wild || wild && channel == start+number+end && lastNumber.FindString(number) == number && number != ""
	})
}

// IsAhead reports whether a channel is named for an OpenShift that no one upgrade leads to from a minor version.
func (f Facts) IsAhead(channel, minor string) bool {
	const longestUpgrade = 2
	named := channelMinor.FindStringSubmatch(channel)
	return f.followsOpenShift && named != nil && api.Ordinal(named[1]) > api.Ordinal(minor)+longestUpgrade
}

// MayName reports whether a CSV's name begins as the package's do, with a v or without.
func (f Facts) MayName(csv string) bool {
	return strings.HasPrefix(csv, strings.TrimSuffix(f.CSVPrefix, "v"))
}

// NearestPackage returns the described package that an unknown name may be meant for, or "".
func (s *Set) NearestPackage(name string) string { return NearestPackage(name, kube.Keys(s.kinds)) }

// NearestPackage leaves out of the comparison what so many names end in.
func NearestPackage(name string, known []string) string {
	stem := func(name string) string {
		return strings.TrimSuffix(strings.TrimSuffix(name, "-subscription"), "-operator")
	}
	for _, candidate := range known {
		if stem(candidate) == stem(name) || yamlfile.SlipOf(stem(name), []string{stem(candidate)}) != "" {
			return candidate
		}
	}
	if slip := yamlfile.SlipOf(name, known); slip != "" && !strings.HasSuffix(name, "-operator") {
		return slip
	}
	for _, candidate := range known {
		if slices.Contains(strings.Split(candidate, "-"), stem(name)) {
			return candidate
		}
	}
	return ""
}

// GoesBack reports whether the names of two channels show that the second has the older versions.
func GoesBack(from, to string) bool {
	a, b := channelMinor.FindStringSubmatch(from), channelMinor.FindStringSubmatch(to)
	return a != nil && b != nil && versionOf(b[1]).LT(versionOf(a[1]))
}

// Wish asks for a bundle that no index tells of.
type Wish struct {
	Package, Channel, Minor string
	// CSV is its name, where that is decided. Above is the version that it must be an upgrade from, if any.
	CSV, Above string
}

// Assume makes a bundle up from the facts.
func (s *Set) Assume(w Wish) *catalog.Bundle {
	known, is := s.assumed.Load(w)
	if !is {
		known, _ = s.assumed.LoadOrStore(w, s.makeUp(w))
	}
	bundle, _ := known.(*catalog.Bundle) // nothing else is stored
	return bundle
}

func (s *Set) makeUp(w Wish) *catalog.Bundle {
	f := s.Facts(w.Package, w.Minor)
	version := versionOf(f.Version)
	if named := channelMinor.FindStringSubmatch(w.Channel); named != nil {
		version = versionOf(named[1])
	}
	if installed := versionOf(w.Above); w.Above != "" && version.LTE(installed) {
		version = semver.Version{Major: installed.Major, Minor: installed.Minor, Patch: installed.Patch + 1}
	}
	if namedVersion.MatchString(w.CSV) {
		version = VersionIn(w.CSV)
	}
	b := &catalog.Bundle{
		Name: cmp.Or(w.CSV, f.CSVPrefix+version.String()), Package: w.Package, Image: api.AssumedBundle, Version: version,
		CRDs: s.describedCRDs(w.Package, w.Channel), Deployments: []string{f.Deployment}, Namespace: f.Namespace,
	}
	for _, mode := range InstallMode("").Values() {
		supported := f.InstallModes == nil || slices.Contains(f.InstallModes, InstallMode(mode))
		b.InstallModes = append(b.InstallModes, api.InstallMode{Type: mode, Supported: supported})
	}
	for _, crd := range b.CRDs {
		b.Owned = append(b.Owned, api.OwnedCRD{Name: crd.Name, Version: api.Defined(crd).Version, Kind: api.Defined(crd).Name})
	}
	return b
}

// AssumePackage makes up a package with its default channel and those that the input names, each with one bundle.
func (s *Set) AssumePackage(pkg, minor string) *catalog.Package {
	p := &catalog.Package{Name: pkg, DefaultChannel: s.Facts(pkg, minor).DefaultChannel}
	names := []string{p.DefaultChannel}
	for _, use := range s.Uses {
		if use.Package == pkg && use.Channel != "" {
			names = append(names, use.Channel)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		head := catalog.Entry{Bundle: s.Assume(Wish{Package: pkg, Channel: name, Minor: minor})}
		p.Channels = append(p.Channels, &catalog.Channel{Name: name, Entries: []catalog.Entry{head}})
	}
	return p
}
