package olm

import (
	"cmp"
	"fmt"

	"github.com/blang/semver/v4"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/catalog"
	"github.com/snosim/snosim/internal/kube"
)

func versionOf(csv *kube.Object) semver.Version {
	version, _ := semver.ParseTolerant(kube.As[api.CSVSpec](csv.Spec).Version) // OLM too takes none for 0.0.0
	return version
}

// choose returns the Subscription's next bundle, or nil if it has none, or what its catalog lacks.
func (n *namespace) choose(s *subscription) (next *step, lack string) {
	const referenced = "the catalog referenced by subscription"
	if s.source == nil || !serves(s.source) {
		return nil, fmt.Sprintf("no operators found from catalog %s in namespace %s referenced by subscription %s", s.spec.Source, s.spec.SourceNamespace, s.Name)
	}
	next = &step{subscription: s, replaces: n.csv(s.status.InstalledCSV)}
	next.origin = api.Origin{Source: s.source.Key().String(), Image: imageOf(s.source), Channel: s.spec.Channel}
	switch offer := n.operators.Offer(s.source.Name, next.origin.Image, s.spec.Package); {
	case offer.Assumed && s.spec.Package != "":
		n.assume(next)
	case offer.Package == nil:
		return nil, fmt.Sprintf("no operators found in package %s in %s %s", s.spec.Package, referenced, s.Name)
	case offer.Package.Channel(s.spec.Channel) == nil:
		return nil, fmt.Sprintf("no operators found in channel %s of package %s in %s %s", s.spec.Channel, s.spec.Package, referenced, s.Name)
	default:
		pick(next, offer.Package)
		if next.Bundle == nil && next.replaces == nil {
			const format = "no operators found with name %s in channel %s of package %s in %s %s"
			return nil, fmt.Sprintf(format, s.spec.StartingCSV, s.spec.Channel, s.spec.Package, referenced, s.Name)
		}
		if head := offer.Package.Channel(s.spec.Channel).Head(); next.Bundle == nil && head.Name != next.replaces.Name {
			n.log(next, reconcile.NoUpgrade, fmt.Sprintf("%s to %s in the channel %s", next.replaces.Name, head.Name, next.origin.Channel), "")
		}
	}
	if next.Bundle == nil || next.replaces != nil && n.API.Get(api.CSV, replaced(next.replaces)) != nil { // the last hop is not through
		return nil, ""
	}
	return next, ""
}

// pick takes the step's bundle from a catalog. startingCSV counts only at the first install.
func pick(next *step, p *catalog.Package) {
	spec := next.subscription.spec
	channel := p.Channel(spec.Channel)
	next.offered, next.origin.Channel = p, channel.Name
	switch installed := next.replaces; {
	case installed != nil && installed.Annotations[api.AssumedAnnotation] != "" && installed.Name != channel.Head().Name:
		next.Bundle = channel.Head() // no edge leads from a name that is made up
	case installed != nil:
		next.Bundle = channel.Next(installed.Name, versionOf(installed))
	case spec.StartingCSV == "":
		next.Bundle = channel.Head()
	case spec.Channel != "":
		next.Bundle = channel.Bundle(spec.StartingCSV)
	default:
		next.Bundle = channel.Bundle(spec.StartingCSV)
		for _, other := range p.Channels {
			next.Bundle = cmp.Or(next.Bundle, other.Bundle(spec.StartingCSV))
		}
	}
}
