package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/metrics/internal/judge"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

// subscription is one as the closing look found it.
type subscription struct {
	*history.Subscription
	cluster cluster
}

// subscriptions returns those of the cluster that pass a test.
func (c cluster) subscriptions(wanted func(*history.Subscription) bool) (found []subscription) {
	for _, s := range c.Subscriptions {
		if wanted(s) {
			found = append(found, subscription{s, c})
		}
	}
	return found
}

// neighbour returns the first Subscription of its namespace, itself included, that passes a test, or else itself.
func (s subscription) neighbour(wanted func(*history.Subscription) bool) subscription {
	found := s.cluster.subscriptions(func(other *history.Subscription) bool {
		return other.Object.Namespace == s.Object.Namespace && wanted(other)
	})
	return append(found, s)[0]
}

func (s subscription) at(field string, found *symptom) *symptom {
	s.cluster.locate(found, s.Object).Field = field
	return found
}

// unresolved explains a failed resolution by the Subscription that causes it, which holds up its whole namespace.
func (s subscription) unresolved() *symptom {
	if s.Reason != api.Unsatisfiable {
		return nil
	}
	said := message.ParseResolution(s.Message)
	culprit := s.neighbour(func(other *history.Subscription) bool { return other.Object.Name == said.Subscription })
	if said.Lack == message.NoCatalog {
		culprit = culprit.sharingItsCatalog()[0]
	}
	found := culprit.unsatisfiable(said).seen("OLM says: %.400s", culprit.Message)
	if culprit.Installed != "" {
		found.seen("its state stays AtLatestKnown, with %s installed", culprit.Installed)
	}
	for _, other := range s.cluster.Subscriptions {
		switch {
		case other == culprit.Subscription:
		case said.Lack == message.NoCatalog && other.Catalog == culprit.Catalog && other.Reason == api.Unsatisfiable:
			found.effect(reference, "%s names it too.", other.Object)
		case other.Object.Namespace == culprit.Object.Namespace:
			found.effect(liveness, "%s is not resolved either: OLM takes a namespace as a whole.", other.Object)
		}
	}
	return found
}

// sharingItsCatalog returns those that fail for want of the same CatalogSource, and last itself.
func (s subscription) sharingItsCatalog() []subscription {
	return append(s.cluster.subscriptions(func(other *history.Subscription) bool {
		said := message.ParseResolution(other.Message)
		return other.Catalog == s.Catalog && said.Lack == message.NoCatalog && said.Subscription == other.Object.Name
	}), s)
}

func (s subscription) unsatisfiable(said message.Resolution) *symptom {
	because := func(class, format string, args ...any) *symptom {
		return cause(class, s.Since, "%s cannot be resolved: %s.", s.Object, fmt.Sprintf(format, args...))
	}
	switch {
	case said.Lack == message.NoCatalog && s.Catalog.Name == "":
		return s.at("spec.source", because(reference, "it has no source").try("Name a CatalogSource, such as %s in %s.", api.RedHatCatalog, api.GlobalCatalogs))
	case said.Lack == message.NoCatalog && s.laterMaker() != "":
		return s.at("spec.source", because(ordering, "it names %s, which only the later policy %s makes", s.Catalog, s.laterMaker()).
			try("TALM takes policies by wave, then by name, and never passes one that is not met: give %s an earlier wave.", s.laterMaker()))
	case said.Lack == message.NoCatalog:
		why, try := s.lacksCatalog()
		return s.at("spec.source", s.cluster.withoutMarketplace(because(reference, "it names %s, %s", s.Catalog, why).try("%s", try)))
	case said.Lack == message.NoPackage:
		try := "Check the package's name and its source. If the index has it, give all of the index under catalogs."
		if s.Offered != nil {
			try = "Did you mean " + s.Offered[0] + "?"
		}
		return s.at("spec.name", because(reference, "the catalog %s has no package %q", s.Catalog.Name, s.Package).try("%s", try))
	case said.Lack == message.NoChannel:
		try := "The package has the channels " + strings.Join(s.Offered, ", ") + "."
		if nearest := yamlfile.Nearest(s.Channel, s.Offered); nearest != "" {
			try = "Did you mean " + nearest + "? " + try
		}
		return s.at("spec.channel", because(reference, "in the catalog %s, the package %s has no channel %q", s.Catalog.Name, s.Package, s.Channel).try("%s", try))
	case said.Lack == message.NoStartingCSV:
		return s.at("spec.startingCSV", because(reference, "in the catalog %s, its channel of %s has no startingCSV %q", s.Catalog.Name, s.Package, s.StartingCSV).
			try("Name a bundle of that channel, or leave startingCSV out."))
	case said.Orphan != "":
		return s.at("", because(lifecycle, "the ClusterServiceVersion %s exists, and no Subscription refers to it", said.Orphan).
			try("OLM never adopts one. Delete it with the Subscription that made it, or keep that Subscription."))
	}
	return s.at("spec.name", because(reference, "another Subscription of its namespace has the package %s", s.Package).
		try("Keep one. An OperatorPolicy names its Subscription after the package, and does not see one of another name."))
}

// laterMaker returns a policy that has yet to make its CatalogSource, and whose turn comes after that of its own; or "".
func (s subscription) laterMaker() string {
	own := s.cluster.Wanting(s.Object)
	if own == nil || slices.Contains(s.Catalogs, s.Catalog) {
		return ""
	}
	for _, maker := range s.cluster.Wanting(s.Catalog) {
		waits := !s.cluster.run.Roots[maker].Enforced && !s.cluster.Policy(maker).Compliant()
		if waits && s.cluster.run.CompareTurns(own[0], maker) < 0 {
			return maker
		}
	}
	return ""
}

func (s subscription) lacksCatalog() (why, try string) {
	var usable []string
	for _, catalog := range s.Catalogs {
		if catalog.Name == s.Catalog.Name && !slices.Contains(s.Catalogs, s.Catalog) {
			return "which the cluster has only in " + catalog.Namespace, "Put it in " + api.GlobalCatalogs + ", and give that as sourceNamespace."
		}
		if catalog.Namespace == api.GlobalCatalogs || catalog.Namespace == s.Object.Namespace {
			usable = append(usable, catalog.Name+" in "+catalog.Namespace)
		}
	}
	switch {
	case s.Invalid != "":
		return "which OLM refuses (" + s.Invalid + ")", "Mend that CatalogSource."
	case slices.Contains(s.Catalogs, s.Catalog):
		return "which its namespace cannot see", "A catalog serves only its own namespace, unless it is in " + api.GlobalCatalogs + "."
	}
	if usable == nil {
		return "which the cluster does not have", "Make that CatalogSource in an earlier policy. The cluster has no other: OperatorHub cluster, or its site, turns the default ones off."
	}
	return "which the cluster does not have", "Make that CatalogSource in an earlier policy, or name one that is there: " + strings.Join(usable, ", ") + "."
}

// ungrouped explains a Subscription that OLM passes over in silence.
func (s subscription) ungrouped() *symptom {
	if len(s.Groups) == 1 || s.Installed != "" {
		return nil
	}
	has := "no OperatorGroup"
	if len(s.Groups) > 1 {
		has = fmt.Sprintf("%d OperatorGroups (%s)", len(s.Groups), strings.Join(s.Groups, ", "))
	}
	return s.at("", cause(reference, s.Since, "%s installs nothing: its namespace has %s, and OLM needs exactly one.", s.Object, has).
		try("Give the namespace one OperatorGroup. openshift-operators has its own from the start."))
}

// failedCSV explains an operator that OLM installed and cannot run.
func (s subscription) failedCSV() *symptom {
	failure := s.cluster.UnhealthyAs(history.Ref{Kind: api.CSV.Name, Namespace: s.Object.Namespace, Name: s.Installed})
	if failure == nil {
		return nil
	}
	return s.cluster.unhealthySymptom(failure)
}

// held explains a plan that gets nowhere, but for one that awaits approval.
func (s subscription) held() *symptom {
	var found *symptom
	switch s.Plan {
	case history.Gone:
		found = cause(lifecycle, s.Since, "The InstallPlan of %s was deleted, and OLM makes no other while it is pending.", s.Object)
	case api.PlanComplete:
		found = cause(lifecycle, s.Since, "The ClusterServiceVersion of %s was deleted, and OLM does not install it again.", s.Object)
	case api.Installing:
		if s.cluster.run.Now-s.Since < judge.Minute {
			return s.at("", cause(unexplained, s.Since, "The InstallPlan of %s had only just begun to install when the run ended.", s.Object).try(laterDeadline))
		}
		return s.at("", cause(liveness, s.Since, "The InstallPlan of %s makes no progress: it stays Installing.", s.Object).
			seen("it has waited for %s since %s", s.Pending, s.Since).try("Look at the plan's conditions, and at the catalog operator's log."))
	default:
		return nil
	}
	return s.at("", found.try("Delete the Subscription too, and make it anew."))
}
