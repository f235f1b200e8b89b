package operatorpolicy

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const (
	// defaultNamespace is what ACM passes as --operator-policy-default-namespace on OpenShift.
	defaultNamespace = "openshift-operators"
	noDefaults       = "the subscription defaults could not be determined because "
)

var errNoPackage = errors.New(noDefaults + "the PackageManifest was not found")

// findOffer returns the package as the namespace default sees it, or nil. It leaves no watch: a package server has none.
// Of several catalogs' offers a real one returns any. This takes the one that the policy names, if there is one.
func (p *pass) findOffer(asked subscriptionSpec) (first *api.PackageStatus) {
	// A real package server shows the PackageManifests of the global catalogs in every namespace.
	for _, namespace := range [...]string{"default", api.GlobalCatalogs} {
		for _, manifest := range p.api.List(api.PackageManifest, namespace) {
			offer := kube.As[api.PackageStatus](manifest.Status)
			if cmp.Or(offer.Name, manifest.Name) != asked.Package {
				continue
			}
			if asked.fits(offer) {
				return offer
			}
			first = cmp.Or(first, offer)
		}
	}
	return first
}

// fits reports whether an offer is from the catalog that the spec names, as far as it names one.
func (s *subscriptionSpec) fits(offer *api.PackageStatus) bool {
	return cmp.Or(s.Source, offer.Catalog) == offer.Catalog && cmp.Or(s.SourceNamespace, offer.CatalogNamespace) == offer.CatalogNamespace
}

// fillDefaults completes a spec from the package's offer or, without one, from the Subscription that exists.
func (p *pass) fillDefaults(s *subscriptionSpec, offer *api.PackageStatus) error {
	if s.Channel != "" && s.Source != "" && s.SourceNamespace != "" && s.namespace != "" {
		return nil
	}
	if known := p.relatedOf(api.Subscription.Name); len(known) == 1 {
		s.namespace = cmp.Or(s.namespace, known[0].Object.Metadata.Namespace)
	}
	if offer != nil {
		return s.fillFrom(offer)
	}
	if s.namespace == "" {
		return errNoPackage
	}
	existing := p.get(api.Subscription, kube.Key{Namespace: s.namespace, Name: s.Package})
	if existing == nil {
		return errNoPackage
	}
	live := kube.As[api.SubscriptionSpec](existing.Spec)
	s.Channel = cmp.Or(s.Channel, live.Channel)
	s.Source, s.SourceNamespace = cmp.Or(s.Source, live.Source), cmp.Or(s.SourceNamespace, live.SourceNamespace)
	return nil
}

func (s *subscriptionSpec) fillFrom(offer *api.PackageStatus) error {
	switch {
	case offer.Catalog == "" || offer.CatalogNamespace == "":
		return fmt.Errorf("%sthe PackageManifest didn't specify a catalog", noDefaults)
	case !s.fits(offer):
		return fmt.Errorf("%sthe catalog specified in the policy does not match what was found in the PackageManifest on the cluster", noDefaults)
	case s.Channel == "" && offer.DefaultChannel == "":
		return errors.New("the default channel could not be determined because the PackageManifest didn't specify one")
	}
	s.Channel = cmp.Or(s.Channel, offer.DefaultChannel)
	s.Source, s.SourceNamespace = offer.Catalog, offer.CatalogNamespace
	s.namespace = cmp.Or(s.namespace, channelOf(offer, s.Channel).Description.Annotations[api.SuggestedNamespace], defaultNamespace)
	return nil
}

// channelOf returns the zero channel if the package has none of that name.
func channelOf(offer *api.PackageStatus, name string) api.PackageChannel {
	for _, channel := range offer.Channels {
		if channel.Name == name {
			return channel
		}
	}
	return api.PackageChannel{}
}
