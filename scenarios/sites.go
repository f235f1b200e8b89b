package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// reviewSites tells of what lies among the sites and is no ClusterInstance. None of it reaches the hub.
func (l *loader) reviewSites() {
	fleet := l.memberNames()
	for _, m := range l.sites {
		switch m.Kind {
		case api.ClusterInstance.Name:
			l.reviewInstance(m, fleet)
		case "SiteConfig":
			l.remark(m, remark{
				class: result.ClassUnmodelled, fails: true, try: "Convert it to ClusterInstances.",
				before: "Nothing acts on ", after: ": among sites only a ClusterInstance makes a cluster.",
			})
		case api.Namespace.Name, api.Secret.Name, api.ClusterImageSet.Name:
			l.supply(m, "Of the sites, only ClusterInstances reach the hub: stand-ins take the place of ", ".")
		default:
			l.remark(m, remark{
				class: result.ClassUnmodelled, try: "Give what the hub needs under policies.",
				before: "Of the sites, only ClusterInstances reach the hub, so nothing acts on ", after: ".",
			})
		}
	}
}

func (l *loader) reviewInstance(m manifest.Manifest, fleet plan.Names) {
	l.reviewUnquoted(m)
	spec := m.Spec.Tree()
	l.reviewNamedKinds(m, spec, "spec")
	for i, node := range kube.List(kube.At(spec, "nodes")) {
		l.reviewNamedKinds(m, node, "spec", "nodes", i)
	}
	if len(kube.List(kube.At(spec, "nodes"))) > 1 {
		l.remark(m, remark{
			class: result.ClassUnmodelled, path: fields.Path{"spec", "nodes"},
			before: "There are several nodes in ", after: ", and each cluster is run as a single node.",
		})
	}
	// The copies of a pattern are not in the fleet under its name, and get namespaces of their own.
	if name := kube.Text(spec, "clusterName"); fleet.Has(name) && m.Namespace != "" && m.Namespace != name {
		l.remark(m, remark{
			class: result.ClassReference, path: fields.Path{"metadata", "namespace"}, try: "Give both the same name.",
			before: "The namespace is not the clusterName in ", after: ". The operator's templates render into the namespace of that name, away from the Secrets.",
		})
	}
}

// reviewNamedKinds tells of a slip in the kinds by which a ClusterInstance picks among what its templates render.
func (l *loader) reviewNamedKinds(m manifest.Manifest, holder any, path ...any) {
	check := func(name string, within ...any) {
		if slices.Contains(shippedKindNames, name) {
			return
		}
		if meant := yamlfile.SlipOf(name, shippedKindNames); meant != "" {
			l.remark(m, remark{
				class: result.ClassReference, path: slices.Concat(path, within), try: fmt.Sprintf("Did you mean %q?", meant),
				before: fmt.Sprintf("A hub has no kind %.100q, which %s names in ", name, within[0]), after: ".",
			})
		}
	}
	for i, name := range kube.List(kube.At(holder, "suppressedManifests")) {
		check(kube.Text(name), "suppressedManifests", i)
	}
	for _, field := range [...]string{"extraLabels", "extraAnnotations"} {
		for _, name := range kube.Keys(kube.Map(kube.At(holder, field))) {
			check(name, field, name)
		}
	}
}

var shippedKindNames = func() (names []string) {
	for _, ref := range refsOf(shippedHubKinds) {
		names = append(names, ref.Kind)
	}
	return names
}()

// reviewPrerequisites looks only where the input has objects of the kind. Elsewhere they are kept out of Git, and supplied.
func (l *loader) reviewPrerequisites(in inventory) {
	l.placeSiteOperator(in)
	for _, m := range l.sites {
		if m.Kind != api.ClusterInstance.Name {
			continue
		}
		spec, secrets := m.Spec.Tree(), place{api.Secret.Name, m.Namespace}
		refs := []reference{
			{fields.Path{"spec", "clusterImageSetNameRef"}, place{api.ClusterImageSet.Name, ""}, kube.Text(spec, "clusterImageSetNameRef")},
			{fields.Path{"spec", "pullSecretRef", "name"}, secrets, kube.Text(spec, "pullSecretRef", "name")},
		}
		for i, node := range kube.List(kube.At(spec, "nodes")) {
			host := place{api.Secret.Name, cmp.Or(kube.Text(node, "hostRef", "namespace"), m.Namespace)}
			refs = append(refs, reference{fields.Path{"spec", "nodes", i, "bmcCredentialsName", "name"}, host, kube.Text(node, "bmcCredentialsName", "name")})
		}
		for _, r := range refs {
			if in[r.to] != nil && !in.mayHave(r.to, r.name) && !shipped(m) {
				l.remark(m, remark{
					class: result.ClassReference, path: r.path, try: suggestion(r.name, in[r.to]),
					before: fmt.Sprintf("The input has other %ss, and not the one that %s names in ", r.to.kind, r.path.General()), after: ". A stand-in was supplied.",
				})
			}
		}
	}
}

func shipped(m manifest.Manifest) bool { return strings.HasPrefix(m.At.File, manifest.BuiltinFolder) }
