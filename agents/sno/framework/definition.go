package framework

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// templateKind returns the kind of a template and remembers it, or says why a policy may not hold it.
func (a *addon) templateKind(definition *kube.Object) (kind *kube.Kind, objection string) {
	kind = a.API.Lookup(definition.APIVersion, definition.Kind)
	if kind == nil {
		return nil, fmt.Sprintf("Mapping not found, check if you have the CRD deployed: no matches for kind %q in version %q", definition.Kind, definition.APIVersion)
	}
	if slices.ContainsFunc(a.templateKinds, kind.Is) {
		return kind, ""
	}
	crd := a.API.Get(api.CRD, kube.Key{Name: kind.Plural + "." + kind.Group})
	if !strings.HasSuffix(kind.Group, "gatekeeper.sh") && (crd == nil || crd.Labels[api.TemplateKindLabel] != "template") {
		return nil, fmt.Sprintf("policy-template kind is not supported: %s, Kind=%s", definition.APIVersion, definition.Kind)
	}
	a.templateKinds = append(a.templateKinds, kind)
	return kind, ""
}

func (a *addon) namespaceFor(kind *kube.Kind) string {
	if kind.Namespaced {
		return a.Cluster
	}
	return ""
}

type informSpec struct{ *kube.Part }
type enforceSpec struct{ *kube.Part }

func (a *addon) wanted(policy *kube.Object, kind *kube.Kind, definition *kube.Object) *kube.Object {
	o := kind.New(a.namespaceFor(kind), definition.Name)
	if kind.Namespaced {
		o = o.OwnedBy(policy)
	}
	o.APIVersion, o.Annotations, o.Spec, o.Rest = definition.APIVersion, definition.Annotations, definition.Spec, definition.Rest
	o.Labels = kube.Union(definition.Labels, map[string]string{
		api.ParentPolicyLabel: policy.Name, api.ClusterNameLabel: a.Cluster, api.ClusterNamespaceLabel: a.Cluster,
		"cluster-name": a.Cluster, "cluster-namespace": a.Cluster,
	})
	with := func(action string) *kube.Part {
		return kube.OfTree(kube.With[any](definition.Spec.Map(), "remediationAction", action))
	}
	own, override := kube.Text(definition.Spec.Tree(), "remediationAction"), kube.As[api.PolicySpec](policy.Spec).RemediationAction
	switch {
	case kind.Group != api.PolicyGroup:
	case strings.EqualFold(own, api.InformOnly) || override != "" && !api.Enforces(override):
		o.Spec = kube.Memo(definition.Spec, func() informSpec { return informSpec{with("inform")} }).Part
	case override != "":
		o.Spec = kube.Memo(definition.Spec, func() enforceSpec { return enforceSpec{with("enforce")} }).Part
	}
	return o
}
