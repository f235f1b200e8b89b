package propagator

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/kube"
)

func (p *propagator) writeReplica(root *kube.Object, cluster string, selection binding.Selection) error {
	key := replicaKey(root.Key(), cluster)
	existing := p.API.Get(api.Policy, key)
	wanted := api.Policy.New(key.Namespace, key.Name)
	if existing != nil {
		wanted = existing.Copy()
	}
	spec := *kube.As[api.PolicySpec](root.Spec)
	wanted.Labels = kube.Union(inherited(root.Labels, &spec), map[string]string{
		api.RootPolicyLabel: key.Name, api.ClusterNameLabel: cluster, api.ClusterNamespaceLabel: cluster,
	})
	wanted.Annotations = kube.With(kube.Without(inherited(root.Annotations, &spec), api.PolicyGroup+"/trigger-update"),
		"argocd.argoproj.io/compare-options", "IgnoreExtraneous")
	if selection.Override != "" {
		spec.RemediationAction = selection.Override
	}
	spec.Templates = slices.Clone(spec.Templates)
	r := &resolution{propagator: p, root: root, replica: wanted}
	spec.Dependencies = r.qualify(spec.Dependencies)
	for i := range spec.Templates {
		spec.Templates[i].ExtraDependencies = r.qualify(spec.Templates[i].ExtraDependencies)
	}
	err := r.resolve(&spec)
	if p.inputs.set(key, r.reads); err != nil {
		return err
	}
	wanted.Spec = variant(root.Spec, spec)
	verb, news := kube.Create, "was propagated to cluster"
	if existing != nil {
		if verb, news = kube.Update, "was updated for cluster"; existing.SameContent(wanted) {
			return nil
		}
	}
	if _, err := p.API.Do(kube.Request{Verb: verb, Object: wanted}); err != nil {
		return err
	}
	if p.Release.RootAtOnce {
		cluster += "/" + cluster
	}
	api.Record(p.API, p.Stamp(), root, "PolicyPropagation", fmt.Sprintf("Policy %s %s %s", root.Key(), news, cluster))
	return nil
}

func inherited(entries map[string]string, spec *api.PolicySpec) map[string]string {
	if spec.CopyPolicyMetadata != nil && !*spec.CopyPolicyMetadata {
		entries = maps.Clone(entries)
		maps.DeleteFunc(entries, func(key, _ string) bool { return !strings.HasPrefix(key, api.PolicyGroup+"/") })
	}
	return entries
}

// qualify points dependencies at replicas, and expands those on a PolicySet.
// Where no namespace is given, a name with a dot is taken to be a replica's already.
func (r *resolution) qualify(dependencies []api.Dependency) (qualified []api.Dependency) {
	for _, d := range dependencies {
		key := kube.Key{Namespace: d.Namespace, Name: d.Name}
		if key.Namespace == "" {
			key.Namespace = r.root.Namespace
		}
		switch {
		case isOn(d, api.PolicySet) && r.read(api.PolicySet, key) != nil:
			for _, name := range kube.As[api.PolicySetSpec](r.read(api.PolicySet, key).Spec).Policies {
				member := api.ReplicaName(kube.Key{Namespace: key.Namespace, Name: name})
				qualified = append(qualified, api.Dependency{APIVersion: api.Policy.APIVersion, Kind: api.Policy.Name, Name: member, Compliance: d.Compliance})
			}
			continue
		case isOn(d, api.Policy) && (d.Namespace != "" || !strings.Contains(d.Name, ".")):
			d.Name, d.Namespace = api.ReplicaName(key), ""
		}
		qualified = append(qualified, d)
	}
	return qualified
}

func isOn(d api.Dependency, kind *kube.Kind) bool {
	return d.Kind == kind.Name && d.APIVersion == kind.APIVersion
}

// variants are the specs that a root's replicas have, so that clusters with the same one share it.
type variants struct {
	sync.Mutex
	recent []*kube.Part
}

func variant(root *kube.Part, spec api.PolicySpec) *kube.Part {
	const kept = 8
	v := kube.Memo(root, func() *variants { return &variants{} })
	v.Lock()
	defer v.Unlock()
	for _, known := range v.recent {
		if sameSpec(kube.As[api.PolicySpec](known), &spec) {
			return known
		}
	}
	made := kube.Edit(root, func(s *api.PolicySpec) { *s = spec })
	v.recent = append(v.recent[max(0, len(v.recent)-kept):], made)
	return made
}

func sameSpec(a, b *api.PolicySpec) bool {
	return a.RemediationAction == b.RemediationAction && slices.Equal(a.Dependencies, b.Dependencies) &&
		slices.EqualFunc(a.Templates, b.Templates, func(a, b api.PolicyTemplate) bool {
			return a.Definition == b.Definition && slices.Equal(a.ExtraDependencies, b.ExtraDependencies)
		})
}
