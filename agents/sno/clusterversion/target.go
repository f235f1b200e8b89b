package clusterversion

import (
	"fmt"
	"regexp"

	"github.com/blang/semver/v4"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/stock"
)

// target returns the release that the spec asks for, or why the spec is invalid.
func (p pass) target() (release api.OpenShiftRelease, invalid string) {
	release = p.spec.DesiredUpdate.OpenShiftRelease
	badVersion := func(why string) string {
		return fmt.Sprintf("spec.desiredUpdate.version: Invalid value: %q: %s", release.Version, why)
	}
	_, err := semver.Parse(release.Version)
	switch {
	case release.Version == "" && release.Image == "":
		return release, "spec.desiredUpdate: Required value: must specify architecture, version, or image"
	case release.Version == "":
		release.Version = p.versionOf(release.Image)
	case err != nil:
		return release, badVersion("must be a semantic version (1.2.3[-...])")
	case release.Image == "":
		release.Image = p.imageOf(release.Version)
	}
	if release.Image == "" {
		return release, badVersion("when image is empty the update must be an available update")
	}
	return release, ""
}

// versionOf returns the version that an image's tag shows, or else makes one up.
func (p pass) versionOf(image string) string {
	if shown := stock.FullVersion(stock.VersionIn(image)); shown != "" {
		return shown
	}
	next := parsed(p.status.Desired.Version)
	next.Patch++
	next.Pre = nil
	p.Assume("Nothing tells which release the image %s is, and it is assumed to be %s. Give desiredUpdate a version.", image, next)
	return next.String()
}

// imageOf returns the image of a version that the cluster has had, or that the update graph may offer; else "".
func (p pass) imageOf(version string) string {
	for _, entry := range p.status.History {
		if entry.Version == version {
			return entry.Image
		}
	}
	if !p.mayBeOffered(version) {
		return ""
	}
	p.Assume("No update graph is asked: the channel %s is assumed to offer the update from %s to %s.", p.spec.Channel, p.status.Desired.Version, version)
	return stock.ReleaseImage(version)
}

var channelsMinor = regexp.MustCompile(`^(?:stable|fast|candidate|eus)-(\d+\.\d+)$`)

// mayBeOffered rules out what no graph offers: a step back, a skipped minor, and a release that is later than the channel.
// A team's own upstream may serve one graph for every channel.
func (p pass) mayBeOffered(version string) bool {
	current := p.status.Desired.Version
	if p.spec.Channel == "" || parsed(version).LTE(parsed(current)) || api.Ordinal(version) > api.Ordinal(current)+1 {
		return false
	}
	named := channelsMinor.FindStringSubmatch(p.spec.Channel)
	return named == nil || p.spec.Upstream != "" || api.Ordinal(version) <= api.Ordinal(named[1])
}

// parsed returns 0.0.0 for a text that is no version.
func parsed(version string) semver.Version {
	v, _ := semver.Parse(version)
	return v
}
