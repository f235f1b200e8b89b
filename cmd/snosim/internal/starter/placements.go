package starter

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
)

// placement is a Placement or PlacementRule to which enabled policies are bound.
type placement struct {
	manifest.Manifest
	policies []manifest.Manifest
	// alternatives are the ways in which it selects a cluster, its cluster sets included.
	alternatives []labels.Requirements
}

func (d *draft) namespaceOf(m manifest.Manifest) string {
	return cmp.Or(m.Namespace, d.namespace, "default")
}

func (d *draft) readPlacements() {
	byRef := map[history.Ref]manifest.Manifest{}
	for _, m := range d.policies {
		byRef[history.Ref{Kind: m.Kind, Namespace: d.namespaceOf(m), Name: m.Name}] = m
	}
	for _, m := range d.policies {
		if !api.PlacementBinding.Describes(m.APIVersion, m.Kind) {
			continue
		}
		namespace := d.namespaceOf(m)
		b := binding.Of(m.Object)
		placed, exists := byRef[history.Ref{Kind: b.PlacementRef.Kind, Namespace: namespace, Name: b.PlacementRef.Name}]
		policies := manifest.EnabledPolicies(m.Object, namespace, byRef)
		if !exists || policies == nil {
			continue
		}
		at := slices.IndexFunc(d.placements, func(p *placement) bool { return p.Object == placed.Object })
		if at < 0 {
			at = len(d.placements)
			d.placements = append(d.placements, &placement{Manifest: placed, alternatives: alternativesOf(placed)})
		}
		d.placements[at].policies = append(d.placements[at].policies, policies...)
	}
}

func alternativesOf(m manifest.Manifest) (alternatives []labels.Requirements) {
	if m.Kind == api.PlacementRule.Name {
		spec := kube.As[api.RuleSpec](m.Spec)
		for _, cluster := range spec.Clusters {
			alternatives = append(alternatives, having(nameLabel, cluster.Name))
		}
		if alternatives != nil {
			return alternatives
		}
		return []labels.Requirements{requirementsOf(spec.ClusterSelector)}
	}
	for _, predicate := range kube.As[api.PlacementSpec](m.Spec).Predicates {
		alternatives = append(alternatives, requirementsOf(predicate.Required.LabelSelector))
	}
	if alternatives == nil {
		return []labels.Requirements{nil}
	}
	return alternatives
}

func requirementsOf(selector *metav1.LabelSelector) labels.Requirements {
	requirements, _ := api.Selector(selector).Requirements() // the run tells of one that is not valid
	return requirements
}

func having(key, value string) labels.Requirements {
	return requirementsOf(&metav1.LabelSelector{MatchLabels: map[string]string{key: value}})
}

// selects reports whether the placement picks a cluster with these labels, at install or once ZTP has marked it.
func (p *placement) selects(cluster labels.Set) bool {
	return slices.ContainsFunc(p.alternatives, func(requirements labels.Requirements) bool { return meets(cluster, requirements) })
}

func (p *placement) String() string { return p.Key().String() }
