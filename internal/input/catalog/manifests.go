package catalog

import (
	"cmp"
	"fmt"

	"github.com/blang/semver/v4"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

// takeManifest reads a PackageManifest. It describes only each channel's head, which stands in for the other entries.
func (r *reader) takeManifest(at place, document []byte) {
	var written struct {
		Kind     string `json:"kind"`
		Metadata struct {
			Name string `json:"name"`
		} `json:"metadata"`
		Status api.PackageStatus `json:"status"`
	}
	if !r.decode(at, document, &written) {
		return
	}
	if written.Kind != "" && written.Kind != api.PackageManifest.Name {
		r.fail(at, fmt.Sprintf("the list holds a %s, which is no PackageManifest", written.Kind), "")
		return
	}
	status := written.Status
	p := &Package{
		Name: cmp.Or(status.Name, written.Metadata.Name), DefaultChannel: status.DefaultChannel,
		Deprecation: messageOf(status.Deprecation), EdgesAssumed: true, source: status.Catalog,
	}
	r.index.listed[p.source] = append(r.index.listed[p.source], p.Name)
	if !r.inUse(p.Name) {
		return
	}
	for _, channel := range status.Channels {
		p.Channels = append(p.Channels, r.listedChannel(at, p.Name, channel))
	}
	if p.Channel("") == nil {
		r.fail(at, fmt.Sprintf("the PackageManifest %s has no channel %q, which is its status.defaultChannel", p.Name, p.DefaultChannel), yamlfile.Suggest(p.DefaultChannel, p.ChannelNames()))
	}
	r.index.Packages = append(r.index.Packages, p)
}

func (r *reader) listedChannel(at place, pkg string, listed api.PackageChannel) *Channel {
	bundleOf := func(entry api.PackageEntry) *Bundle {
		version, err := semver.Parse(entry.Version)
		if err != nil || entry.Name == "" {
			r.fail(at, fmt.Sprintf("the channel %s of the PackageManifest %s has the entry %q of version %q", listed.Name, pkg, entry.Name, entry.Version), "each needs a name and a semantic version")
		}
		described := listed.Description
		return &Bundle{
			Name: entry.Name, Package: pkg, Version: version, Deprecation: messageOf(entry.Deprecation),
			InstallModes: described.InstallModes, Owned: described.CRDs.Owned, Namespace: described.Annotations[api.SuggestedNamespace],
		}
	}
	head := api.PackageEntry{Name: listed.Head, Version: listed.Description.Version}
	var older []Entry
	for _, entry := range listed.Entries {
		if entry.Name == head.Name {
			head.Version, head.Deprecation = cmp.Or(head.Version, entry.Version), entry.Deprecation
		} else {
			older = append(older, Entry{Bundle: bundleOf(entry)})
		}
	}
	first := Entry{Bundle: bundleOf(head)}
	first.skipRange = first.Version.GT
	for _, e := range older {
		first.upgrades = append(first.upgrades, e.Name)
	}
	return &Channel{Name: listed.Name, Entries: append([]Entry{first}, older...), Deprecation: messageOf(listed.Deprecation)}
}

func messageOf(d *api.Deprecation) string {
	if d == nil {
		return ""
	}
	return d.Message
}

// Status returns the package as a PackageManifest shows it, less its catalog.
func (p *Package) Status() api.PackageStatus {
	status := api.PackageStatus{Name: p.Name, DefaultChannel: p.DefaultChannel, Deprecation: deprecationOf(p.Deprecation)}
	for _, c := range p.Channels {
		head := c.Head()
		listed := api.PackageChannel{Name: c.Name, Head: head.Name, Deprecation: deprecationOf(c.Deprecation)}
		listed.Description = api.CSVDescription{Version: head.Version.String(), InstallModes: head.InstallModes, CRDs: api.CRDDescriptions{Owned: head.Owned}}
		if head.Namespace != "" {
			listed.Description.Annotations = map[string]string{api.SuggestedNamespace: head.Namespace}
		}
		for _, e := range c.Entries {
			listed.Entries = append(listed.Entries, api.PackageEntry{Name: e.Name, Version: e.Version.String(), Deprecation: deprecationOf(e.Deprecation)})
		}
		status.Channels = append(status.Channels, listed)
	}
	return status
}

func deprecationOf(message string) *api.Deprecation {
	if message == "" {
		return nil
	}
	return &api.Deprecation{Message: message}
}
