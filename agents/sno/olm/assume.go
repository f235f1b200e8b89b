package olm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

const giveCatalogs = "Give the index's opm render output under catalogs, to be sure."

// assume makes the step's bundle up, where no index of the scenario tells. It leaves none if nothing has changed since the install.
func (n *namespace) assume(next *step) {
	s, minor := next.subscription, api.MinorOn(n.API)
	if s.spec.Channel == "" {
		next.origin.Channel = n.operators.Facts(s.spec.Package, minor).DefaultChannel
	}
	wish := operators.Wish{Package: s.spec.Package, Channel: next.origin.Channel, Minor: minor}
	switch listed := n.newestListed(s.spec.Package); {
	case next.replaces == nil:
		wish.CSV = cmp.Or(s.spec.StartingCSV, listed)
	case operators.VersionIn(listed).GT(versionOf(next.replaces)):
		wish.CSV = listed
	case n.hops(next):
		wish.Above = versionOf(next.replaces).String()
	default:
		return
	}
	next.Bundle = n.operators.Assume(wish)
}

// disclose says what a step takes for granted, as its plan is made.
func (n *namespace) disclose(next *step) {
	assume := func(format string) {
		n.Assume(format, next.Package)
	}
	switch {
	case next.offered == nil && next.Name == n.newestListed(next.Package) && next.Name != next.subscription.spec.StartingCSV:
		n.warn(next, giveCatalogs, "The channel of %s is assumed to offer %s next, because an OperatorPolicy lists that. One that offers an unlisted version installs nothing.",
			next.Package, next.Name)
	case next.replaces == nil:
	case next.offered == nil:
		assume("A change of channel, source or index image is assumed to upgrade %s in one hop. Give the indexes under catalogs for the real hops.")
	case next.offered.EdgesAssumed:
		assume("A PackageManifest has no upgrade graph, so %s is assumed to reach its channel's head in one hop.")
	case next.replaces.Annotations[api.AssumedAnnotation] != "":
		assume("No catalog told which version of %s was installed, so it is assumed to reach its channel's head in one hop.")
	}
	if next.offered == nil {
		n.doubt(next, n.operators.Facts(next.Package, api.MinorOn(n.API)))
	}
	n.checkTargets(next)
	if next.Requires != nil {
		n.warn(next, "Subscribe to what it needs in a policy, if you use those kinds.", "The bundle %s depends on %.300s, and dependencies are neither checked nor installed.",
			next.Name, strings.Join(next.Requires, ", "))
	}
}

// hops reports whether an installed operator is taken to have an upgrade.
func (n *namespace) hops(next *step) bool {
	installed, pkg := next.replaces, next.subscription.spec.Package
	before := api.OriginOf(installed)
	switch {
	case before == next.origin || api.PackageOf(installed) != pkg:
		return false
	case before == api.Origin{}:
		// A failure is made good at the next pass.
		_, _ = n.API.Update(installed.WithAnnotations(map[string]string{api.OriginAnnotation: next.origin.String()}))
		return false
	case operators.GoesBack(before.Channel, next.origin.Channel):
		n.warn(next, "OLM never goes back to an older version. To do so, delete the Subscription and its ClusterServiceVersion.",
			"The package %s moved from the channel %s to the older %s, which is taken to leave it as it is.", pkg, before.Channel, next.origin.Channel)
		return false
	}
	return true
}

// doubt says what speaks against the assumption.
func (n *namespace) doubt(next *step, facts operators.Facts) {
	s, channel := next.subscription, next.origin.Channel
	isDefault := func(source *kube.Object) bool {
		return source.Key() == s.source.Key() && imageOf(source) == next.origin.Image
	}
	if !facts.Known {
		n.log(next, reconcile.UnknownOffer, s.spec.Package, n.operators.NearestPackage(s.spec.Package))
	}
	if !facts.HasChannel(channel) {
		hint := "Known are " + strings.Join(facts.ChannelsLike(""), ", ") + "."
		if nearest := yamlfile.Nearest(channel, facts.ChannelsLike(channel)); nearest != "" {
			hint = "Did you mean " + nearest + "?"
		}
		n.warn(next, giveCatalogs, "The package %s is not known to have the channel %q, which is assumed to exist. %s", s.spec.Package, channel, hint)
	}
	if facts.IsAhead(channel, api.MinorOn(n.API)) {
		n.warn(next, giveCatalogs, "The channel %q of %s is named for a later OpenShift than the cluster's %s, and is assumed to exist.", channel, s.spec.Package, api.MinorOn(n.API))
	}
	if facts.Channels != nil && !facts.MayName(next.Name) {
		n.warn(next, giveCatalogs, "The package %s is assumed to have the CSV %q, although those that are known begin with %s.", s.spec.Package, next.Name, facts.CSVPrefix)
	}
	if facts.Channels != nil && facts.Catalog != s.source.Name && slices.ContainsFunc(operators.DefaultCatalogs(api.MinorOn(n.API)), isDefault) {
		n.warn(next, giveCatalogs, "The package %s is known from the catalog %s, and is assumed to be in %s too.", s.spec.Package, facts.Catalog, s.source.Name)
	}
	if n.operators.HasCatalogs() {
		n.warn(next, "Add an entry for that image, or widen one with *.", "Nothing under catalogs tells of %s in the CatalogSource %s (%s), so it is assumed to be there.",
			s.spec.Package, s.source.Name, cmp.Or(next.origin.Image, "no image"))
	}
}

// checkTargets tells of a namespace that the operator is to watch, and that is not there. OLM installs it all the same.
func (n *namespace) checkTargets(next *step) {
	for _, group := range n.API.List(api.OperatorGroup, n.name) {
		for _, target := range n.targetsOf(group) {
			if target != allNamespaces && n.API.Get(api.Namespace, kube.Key{Name: target}) == nil {
				n.warn(next, "Check the spelling of targetNamespaces. Here the operator acts on its objects wherever they are.",
					"The OperatorGroup of %s has it watch the namespace %q, which does not exist as it is installed.", next.Package, target)
			}
		}
	}
}

func (n *namespace) warn(about *step, try, format string, args ...any) {
	n.log(about, reconcile.OfferDoubted, fmt.Sprintf(format, args...), try)
}

func (n *namespace) log(about *step, topic, object, field string) {
	subscription := history.Ref{Kind: api.Subscription.Name, Namespace: n.name, Name: about.subscription.Name}
	n.World.Log(reconcile.Note{Cluster: n.Cluster, Topic: topic, About: subscription, Object: object, Field: field})
}
