package catalog

import (
	"fmt"
)

// draft is what has been read of one package of a file-based catalog.
type draft struct {
	name string
	// at is its first document, until its olm.package is declared.
	at             place
	declared       bool
	defaultChannel string
	channels       []channelBlob
	// bundles has every name, and nil for a package that is not in use.
	bundles      map[string]*Bundle
	deprecations map[reference]string
}

type channelBlob struct {
	at      place
	Name    string      `json:"name"`
	Entries []entryBlob `json:"entries"`
}

type entryBlob struct {
	Name      string   `json:"name"`
	Replaces  string   `json:"replaces"`
	Skips     []string `json:"skips"`
	SkipRange string   `json:"skipRange"`
}

type reference struct {
	Schema string `json:"schema"`
	Name   string `json:"name"`
}

// The schemas that bear on a rollout. Others are skipped, as OLM skips them.
const (
	packageSchema     = "olm.package"
	channelSchema     = "olm.channel"
	bundleSchema      = "olm.bundle"
	deprecationSchema = "olm.deprecations"
)

func (r *reader) takeBlob(at place, h heading, document []byte) {
	var take func(*draft, place, heading, []byte)
	switch h.Schema {
	case packageSchema:
		take, h.Package = r.takePackage, h.Name
	case channelSchema:
		take = r.takeChannel
	case bundleSchema:
		take = r.takeBundle
	case deprecationSchema:
		take, h.Name = r.takeDeprecations, h.Package
	default:
		return
	}
	switch {
	case h.Name == "" && h.Schema != deprecationSchema:
		r.fail(at, "this "+h.Schema+" has no name", "")
	case h.Package == "":
		r.fail(at, "this "+h.Schema+" names no package", "")
	default:
		if r.drafts[h.Package] == nil {
			r.drafts[h.Package] = &draft{name: h.Package, at: at, bundles: map[string]*Bundle{}, deprecations: map[reference]string{}}
		}
		take(r.drafts[h.Package], at, h, document)
	}
}

func (r *reader) takePackage(d *draft, at place, _ heading, document []byte) {
	var blob struct {
		DefaultChannel string `json:"defaultChannel"`
	}
	if d.declared {
		r.fail(at, fmt.Sprintf("the package %s is declared twice", d.name), "give each catalog its own entry under catalogs")
	}
	r.decode(at, document, &blob)
	d.at, d.declared, d.defaultChannel = at, true, blob.DefaultChannel
}

func (r *reader) takeChannel(d *draft, at place, h heading, document []byte) {
	for _, other := range d.channels {
		if other.Name == h.Name {
			r.fail(at, fmt.Sprintf("the package %s has the channel %s twice", d.name, h.Name), "")
		}
	}
	blob := channelBlob{at: at}
	r.decode(at, document, &blob)
	d.channels = append(d.channels, blob)
}

func (r *reader) takeBundle(d *draft, at place, h heading, document []byte) {
	if _, repeated := d.bundles[h.Name]; repeated {
		r.fail(at, fmt.Sprintf("the package %s has the bundle %s twice", d.name, h.Name), "")
	}
	d.bundles[h.Name] = nil
	if r.inUse(d.name) {
		d.bundles[h.Name] = r.readBundle(at, h, document)
	}
}

func (r *reader) takeDeprecations(d *draft, at place, _ heading, document []byte) {
	var blob struct {
		Entries []struct {
			Reference reference `json:"reference"`
			Message   string    `json:"message"`
		} `json:"entries"`
	}
	r.decode(at, document, &blob)
	for _, e := range blob.Entries {
		d.deprecations[e.Reference] = e.Message
	}
}
