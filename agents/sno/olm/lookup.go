package olm

import (
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/catalog"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/kube"
)

// properties is what a plan notes of a bundle, so that it installs what was resolved although the catalog has moved on.
type properties struct {
	List []property `json:"properties"`
}

type property struct {
	Type  string `json:"type"`
	Value struct {
		Package string `json:"packageName,omitempty"`
		Version string `json:"version,omitempty"`
		Origin  string `json:"origin,omitempty"`
	} `json:"value"`
}

func lookupOf(s *step) api.BundleLookup {
	pkg, from := property{Type: "olm.package"}, property{Type: api.OriginAnnotation}
	pkg.Value.Package, pkg.Value.Version = s.Package, s.Version.String()
	from.Value.Origin = s.origin.String()
	source := s.subscription.source
	lookup := api.BundleLookup{
		CSV: s.Name, Image: s.Image, Catalog: api.Ref{Namespace: source.Namespace, Name: source.Name},
		Properties: string(kube.Of(properties{[]property{pkg, from}}).JSON()),
	}
	if s.replaces != nil {
		lookup.Replaces = s.replaces.Name
	}
	return lookup
}

// unpack returns the bundle of a lookup, or nil for one that this OLM did not write.
func (m *manager) unpack(lookup api.BundleLookup) (*catalog.Bundle, api.Origin) {
	noted := kube.As[properties](kube.OfText([]byte(lookup.Properties))).List
	if len(noted) != 2 || noted[1].Type != api.OriginAnnotation {
		return nil, api.Origin{}
	}
	pkg, from := noted[0].Value.Package, api.ParseOrigin(noted[1].Value.Origin)
	_, source, _ := strings.Cut(from.Source, "/")
	if p := m.operators.Offer(source, from.Image, pkg).Package; p != nil {
		for _, bundle := range p.Bundles() {
			if bundle.Name == lookup.CSV {
				return bundle, from
			}
		}
	}
	return m.operators.Assume(operators.Wish{Package: pkg, Channel: from.Channel, Minor: api.MinorOn(m.API), CSV: lookup.CSV}), from
}
