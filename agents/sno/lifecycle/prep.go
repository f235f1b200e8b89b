package lifecycle

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/blang/semver/v4"

	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

const (
	staterootPhase = "Stateroot"
	precachePhase  = "Precache"
	staterootJob   = "job-name: lca-prep-stateroot-setup, job-namespace: " + ownNamespace
	precacheJob    = "job-name: lca-prep-precache, job-namespace: " + ownNamespace
	ownNamespace   = "openshift-lifecycle-agent"
	oadpNamespace  = "openshift-adp"
)

// prep unpacks the seed beside the running system, and pulls its images.
func (p *pass) prep() time.Duration {
	const stage = api.StagePrep
	if unwell := p.unhealthy(); unwell != "" {
		p.progress(stage, "Waiting for system to stabilize before Prep stage can continue: "+unwell)
		return healthPoll
	}
	if !p.begun(staterootPhase) {
		if cause := p.unfit(); cause != "" {
			p.fail(stage, cause)
			return 0
		}
		p.assumeSeed()
	}
	if left := p.phaseLeft(stage, staterootPhase, timing.Stateroot); left > 0 {
		p.progress(stage, "Stateroot setup job in progress. "+staterootJob)
		return left
	}
	p.endPhase(stage, staterootPhase)
	if left := p.phaseLeft(stage, precachePhase, timing.SeedPrecache); left > 0 {
		p.progress(stage, "Precache job in progress. "+precacheJob)
		return left
	}
	if p.World.Has(plan.PrecacheFailed, p.Cluster) {
		p.fail(stage, "precache job failed to complete. "+precacheJob)
		return 0
	}
	p.endPhase(stage, precachePhase)
	p.complete(stage, "Prep stage completed successfully")
	return 0
}

// assumeSeed owns up to what only a real seed and a real backup could tell.
func (p *pass) assumeSeed() {
	seed := p.spec.Seed
	p.Assume("The seed image %s is not read. It is assumed to be OpenShift %s and to suit the clusters, and with the backup to bring back "+
		"all that they had: the klusterlet, and each operator at its version.", seed.Image, seed.Version)
	if len(p.spec.OADPContent) == 0 {
		p.Assume("The upgrade to %s has no oadpContent, so nothing backs the klusterlet up. The clusters are assumed to find the hub again all the same.", seed.Version)
	}
	if name := seed.PullSecret.Name; name != "" && p.API.Get(api.Secret, kube.Key{Namespace: ownNamespace, Name: name}) == nil {
		p.Assume("The seed's pull secret %s/%s is not on the clusters. It is assumed to get there by other means, for a real Prep fails without it.", ownNamespace, name)
	}
}

// unfit returns why the spec cannot be prepared, or "".
func (p *pass) unfit() string {
	for _, check := range []struct {
		what string
		err  func() error
	}{
		{"failed to validate seed image OCP version", p.checkSeed},
		{"failed to check oadp operator availability", p.checkOADP},
		{"failed to validate oadp configMap", p.checkBackups},
		{"failed to validate extramanifest cms", p.checkExtraManifests},
		{"failed to validate manifests from policies", p.checkPolicyManifests},
	} {
		if err := check.err(); err != nil {
			return fmt.Sprintf("failed to validate IBU spec: %s: %v", check.what, err)
		}
	}
	return ""
}

func (p *pass) checkSeed() error {
	seed, err := semver.Parse(p.spec.Seed.Version)
	if err != nil {
		return fmt.Errorf("failed to parse seed version %s: %w", p.spec.Seed.Version, err)
	}
	version := p.API.Get(api.ClusterVersion, api.OwnVersion)
	if version == nil {
		return errors.New("failed to get ClusterVersion for target")
	}
	running := kube.As[api.VersionStatus](version.Status).TakenOn().Version
	if current, _ := semver.Parse(running); seed.LTE(current) { // a group's version is checked as the scenario loads
		return fmt.Errorf("seed OCP version (%s) must be higher than current OCP version (%s)", seed, running)
	}
	return nil
}

// upstreamError keeps the capital letter with which upstream begins some of its errors.
type upstreamError string

func (e upstreamError) Error() string { return string(e) }

var protection = kube.NewKind("oadp.openshift.io/v1alpha1", "DataProtectionApplication", "", true)

func (p *pass) checkOADP() error {
	isOADP := func(csv *kube.Object) bool { return strings.Contains(csv.Name, "oadp-operator") }
	applications := len(p.API.List(protection, oadpNamespace))
	switch {
	case len(p.spec.OADPContent) == 0:
		return nil
	case !slices.ContainsFunc(p.API.List(api.CSV, oadpNamespace), isOADP):
		return upstreamError("Please ensure OADP operator is installed in the " + oadpNamespace)
	case applications == 0:
		return upstreamError("No DataProtectionApplication CR found in the " + oadpNamespace)
	case applications > 1:
		return upstreamError("Only one DataProtectionApplication CR is allowed in the " + oadpNamespace)
	}
	return nil
}

func (p *pass) checkBackups() error {
	for _, ref := range p.spec.OADPContent {
		if p.configMap(ref) == nil {
			return upstreamError(fmt.Sprintf("OADP configmap not found, error: configmaps %q not found. Please create the configmap.", ref.Name))
		}
	}
	return nil
}

func (a *agent) configMap(ref api.Ref) *kube.Object {
	return a.API.Get(api.ConfigMap, kube.Key{Namespace: ref.Namespace, Name: ref.Name})
}
