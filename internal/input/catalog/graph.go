package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// finish checks a package as opm does before it serves one, and keeps it if it is in use.
func (r *reader) finish(d *draft) {
	if !d.declared {
		r.fail(d.at, fmt.Sprintf("no olm.package declares the package %s", d.name), "")
		return
	}
	p := &Package{Name: d.name, DefaultChannel: d.defaultChannel, Deprecation: d.deprecations[reference{Schema: packageSchema}]}
	listed := map[string]bool{}
	for _, blob := range d.channels {
		p.Channels = append(p.Channels, r.buildChannel(d, blob))
		for _, e := range blob.Entries {
			listed[e.Name] = true
		}
	}
	slices.SortFunc(p.Channels, func(a, b *Channel) int { return strings.Compare(a.Name, b.Name) })
	if p.Channel("") == nil {
		r.fail(d.at, fmt.Sprintf("the package %s has no channel %q, which is its defaultChannel", d.name, d.defaultChannel), yamlfile.Suggest(d.defaultChannel, p.ChannelNames()))
	}
	for _, name := range kube.Keys(d.bundles) {
		if !listed[name] {
			r.fail(d.at, fmt.Sprintf("the bundle %s is in no channel of the package %s", name, d.name), "")
		}
		if b := d.bundles[name]; b != nil {
			b.Deprecation = d.deprecations[reference{bundleSchema, name}]
		}
	}
	r.index.listed[""] = append(r.index.listed[""], d.name)
	if r.inUse(d.name) {
		r.index.Packages = append(r.index.Packages, p)
	}
}

func (r *reader) buildChannel(d *draft, blob channelBlob) *Channel {
	c := &Channel{Name: blob.Name, Deprecation: d.deprecations[reference{channelSchema, blob.Name}]}
	fail := func(format string, args ...any) {
		r.fail(blob.at, fmt.Sprintf("the channel %s of %s ", blob.Name, d.name)+fmt.Sprintf(format, args...), "")
	}
	entries := map[string]Entry{}
	for _, written := range blob.Entries {
		bundle, exists := d.bundles[written.Name]
		if !exists {
			fail("lists %q, for which there is no olm.bundle", written.Name)
		}
		if _, repeated := entries[written.Name]; repeated {
			fail("lists %s twice", written.Name)
		}
		entry := Entry{Bundle: bundle, upgrades: append([]string{written.Replaces}, written.Skips...)}
		if written.SkipRange != "" {
			var err error
			entry.skipRange, err = semver.ParseRange(written.SkipRange)
			if err != nil && r.inUse(d.name) {
				fail("gives %s the skipRange %q, which is no range of versions", written.Name, written.SkipRange)
			}
		}
		entries[written.Name] = entry
	}
	switch heads := headsOf(entries); {
	case len(entries) == 0:
		fail("has no entries")
	case len(heads) == 0:
		fail("has no head: each entry is replaced or skipped by another")
	case len(heads) > 1:
		fail("has %d heads, which nothing replaces or skips: %.200s", len(heads), strings.Join(heads, ", "))
	default:
		c.Entries = fromHead(heads[0], entries)
	}
	return c
}

// headsOf returns the entries that no other replaces or skips. Ranges and the order of versions do not count.
func headsOf(entries map[string]Entry) []string {
	heads := kube.Copy(entries)
	for _, e := range entries {
		for _, name := range e.upgrades {
			delete(heads, name)
		}
	}
	return kube.Keys(heads)
}

// fromHead orders entries as OLM prefers them: the chain of replaces, and then what that skips.
func fromHead(head string, entries map[string]Entry) (ordered []Entry) {
	left := kube.Copy(entries)
	follow := func(name string) {
		for e, is := left[name]; is; e, is = left[name] {
			delete(left, name)
			ordered = append(ordered, e)
			name = e.upgrades[0]
		}
	}
	follow(head)
	for i := 0; i < len(ordered); i++ {
		for _, skipped := range slices.Backward(ordered[i].upgrades[1:]) {
			follow(skipped)
		}
	}
	return ordered
}
