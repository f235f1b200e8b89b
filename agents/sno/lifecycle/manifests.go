package lifecycle

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

const (
	// targetLabel marks an object of a policy as one to apply after the pivot to a version.
	targetLabel     = "lca.openshift.io/target-ocp-version"
	countAnnotation = targetLabel + "-manifest-count"
)

// forbidden are the kinds that only the seed may bring.
var forbidden = []*kube.Kind{api.MachineConfig, api.CSV, api.InstallPlan, api.Subscription}

// extraManifests returns the objects in the ConfigMaps that the spec names.
func (p *pass) extraManifests() (objects []*kube.Object, err error) {
	for _, ref := range p.spec.ExtraManifests {
		held := p.configMap(ref)
		if held == nil {
			return nil, upstreamError(fmt.Sprintf("the extraManifests configMap is not found, error: configmaps %q not found. Please create the configMap.", ref.Name))
		}
		files := kube.Map(held.Field("data"))
		for _, name := range kube.Keys(files) {
			found, err := objectsIn(name, kube.Text(files[name]))
			if err != nil { // its words may quote what a template took from a Secret
				return nil, fmt.Errorf("failed to decode yaml in the configMap %s, key %s", ref.Name, name)
			}
			objects = append(objects, found...)
		}
	}
	return objects, nil
}

func objectsIn(name, text string) (objects []*kube.Object, err error) {
	documents, err := yamlfile.Parse(name, []byte(text))
	if err != nil {
		return nil, err
	}
	for _, document := range documents {
		m, err := manifest.Of(document)
		if err != nil {
			return nil, err
		}
		objects = append(objects, m.Object)
	}
	return objects, nil
}

func (p *pass) checkExtraManifests() error {
	objects, err := p.extraManifests()
	for _, o := range objects {
		if slices.ContainsFunc(forbidden, func(kind *kube.Kind) bool { return kind.Describes(o.APIVersion, o.Kind) }) {
			return fmt.Errorf("%s[%s] in extramanifests is not allowed", o.Kind, o.Name)
		}
	}
	return err
}

// policyManifests returns the objects that the cluster's waved inform policies label for the seed's version.
func (p *pass) policyManifests() (objects []*kube.Object) {
	release, _, _ := strings.Cut(p.spec.Seed.Version, "-")
	versions := []string{p.spec.Seed.Version, release, api.MinorOf(release)}
	for _, policy := range p.API.List(api.Policy, "") {
		spec := kube.As[api.PolicySpec](policy.Spec)
		if policy.Annotations[api.WaveAnnotation] == "" || spec.Disabled || api.Enforces(spec.RemediationAction) {
			continue
		}
		for _, template := range api.Wanted(policy) {
			o, err := kube.ObjectOf(template.Definition)
			if err == nil && !template.ComplianceType.Is(api.MustNotHave) && slices.Contains(versions, o.Labels[targetLabel]) {
				objects = append(objects, o)
			}
		}
	}
	return objects
}

func (p *pass) checkPolicyManifests() error {
	expected, counted := p.object.Annotations[countAnnotation]
	if !counted {
		return nil
	}
	if found := strconv.Itoa(len(p.policyManifests())); found != expected {
		return upstreamError(fmt.Sprintf("The labeled manifests count found in policies %s does not match the expected manifests count %s", found, expected))
	}
	return nil
}

// apply returns the cause if an object can never be applied, and any other failure as an error.
func (p *pass) apply(objects []*kube.Object) (cause string, err error) {
	for _, o := range objects {
		_, err := p.API.Apply(o.WithStatus(nil))
		if kube.Refused(err) || err != nil && p.API.Lookup(o.APIVersion, o.Kind) == nil {
			return "failed to apply manifest: " + err.Error(), nil
		}
		if err != nil {
			return "", err
		}
	}
	return "", nil
}
