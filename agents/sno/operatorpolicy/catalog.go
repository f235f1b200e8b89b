package operatorpolicy

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const catalogFound = "CatalogSourcesFound"

func (p *pass) checkCatalog() error {
	if p.subscription == nil {
		if p.forbids {
			p.note(notApplicable(api.CatalogSource))
		} else {
			p.note(undetermined(api.CatalogSource))
		}
		return nil
	}
	want := p.catalog()
	switch live := p.get(api.CatalogSource, want.Key()); {
	case !p.forbids:
		p.note(judgeCatalog(want, live, p.spec.ComplianceConfig.CatalogSourceUnhealthy != api.NonCompliant))
	case live == nil:
		p.note(notApplicable(api.CatalogSource).about(api.Compliant, absentAsExpected, want))
	default:
		p.note(notApplicable(api.CatalogSource).about(api.Compliant, foundAndIgnored, live))
	}
	return nil
}

// catalog returns the identity of the Subscription's CatalogSource.
func (p *pass) catalog() *kube.Object {
	key := kube.As[api.SubscriptionSpec](p.subscription.Spec).Catalog()
	return api.CatalogSource.New(key.Namespace, key.Name)
}

func judgeCatalog(want, live *kube.Object, tolerated bool) finding {
	switch {
	case live == nil:
		return says(api.CatalogSourcesUnhealthy, tolerated, "CatalogSourcesNotFound", "CatalogSource '"+want.Name+"' was not found").
			about(stateOf(tolerated), notFound, want)
	case live.Status.Map()["connectionState"] == nil: // the condition that counts is left as it was, even if missing
		return says(api.CatalogSourcesUnknownState, true, api.LastObservedUnknown, "could not determine last observed state of CatalogSource").
			about(api.NonCompliant, "Resource found but current state is unknown", want)
	case api.CatalogState(live) != api.CatalogReady:
		return says(api.CatalogSourcesUnhealthy, tolerated, "CatalogSourcesFoundUnhealthy", "CatalogSource was found but is unhealthy").
			about(stateOf(tolerated), foundAsExpected+" but is unhealthy", want)
	}
	return says(api.CatalogSourcesUnhealthy, true, catalogFound, "CatalogSource was found").about(api.Compliant, foundAsExpected, want)
}

func (p *pass) channel() string {
	return cmp.Or(kube.As[api.SubscriptionSpec](p.subscription.Spec).Channel, p.offer.DefaultChannel)
}

// checkDeprecations sends no Event for a change of its own condition alone.
func (p *pass) checkDeprecations() error {
	if p.forbids || p.subscription == nil || p.offer == nil {
		return nil
	}
	deprecated := func(name, what string, d *api.Deprecation) error {
		p.noteQuietly(says(api.NoDeprecations, false, what+"Deprecated", "the requested "+name+" "+what+" was deprecated. "+d.Message))
		return nil
	}
	channel := channelOf(p.offer, p.channel())
	switch {
	case p.offer.Deprecation != nil:
		return deprecated(p.offer.Name, "Package", p.offer.Deprecation)
	case channel.Deprecation != nil:
		return deprecated(channel.Name, "Channel", channel.Deprecation)
	case channel.Name == "": // nothing of a channel that does not exist is deprecated
	case p.csv == nil:
		return nil
	case channel.Entries == nil:
		return fmt.Errorf("failed to parse entries in channel %q of PackageManifest %q", channel.Name, p.offer.Name)
	}
	for _, entry := range channel.Entries {
		if entry.Name == p.csv.Name && entry.Deprecation != nil {
			return deprecated(entry.Name, "Bundle", entry.Deprecation)
		}
	}
	p.noteQuietly(says(api.NoDeprecations, true, "Recommended", "The requested package, channel, and bundle are all at the recommended versions"))
	return nil
}

func (p *pass) checkMinorChannels() error {
	const condition = api.MinorChannelUpgradeAvailable
	if p.forbids || !upgradesByItself(p.spec) || p.subscription == nil || p.offer == nil {
		p.note(says(condition, true, "Skipped", "skipping check for minor channel upgrades"))
		return nil
	}
	newer := newerChannels(p.offer, p.channel())
	if newer == nil {
		p.note(says(condition, true, "Recommended", "the subscription is on the recommended channel"))
		return nil
	}
	tolerated := p.spec.ComplianceConfig.MinorChannelUpgradeAvailable != api.NonCompliant
	p.note(says(condition, tolerated, "UpgradeAvailable", "a newer version of the operator is available in channel(s): "+sortedList(newer)))
	return nil
}

var versionedChannel = regexp.MustCompile(`^([a-zA-Z-]*\d+\.)(\d+)(\.x)?$`)

// newerChannels returns those that differ from the current one only by a greater minor version.
func newerChannels(offer *api.PackageStatus, current string) (newer []string) {
	family, minor := splitChannel(current)
	for _, channel := range offer.Channels {
		if otherFamily, otherMinor := splitChannel(channel.Name); otherFamily == family && otherMinor > minor {
			newer = append(newer, channel.Name)
		}
	}
	return newer
}

// splitChannel returns a name less its minor version, and that version; nothing for a name of another form.
func splitChannel(name string) (family string, minor int) {
	match := versionedChannel.FindStringSubmatch(name)
	if match == nil {
		return "", 0
	}
	minor, _ = strconv.Atoi(match[2]) // it is digits
	return match[1] + match[3], minor
}
