package scenarios

import (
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

// reviewSites says what is doubtful in the sites of the fleet.
func (l *loader) reviewSites() {
	fleet := l.memberNames()
	seen := hardware{}
	for _, site := range l.takenSites() {
		l.publishNotes(site)
		l.reviewInstance(site, fleet)
		l.reviewNetworks(site)
		l.reviewDomain(site)
		l.reviewHosts(site)
		if fleet.Has(clusterOf(site)) { // each copy of a pattern has hardware of its own
			l.reviewRepeats(site, seen)
		}
	}
	l.reviewLeftOut(seen)
	l.reviewMembers()
}

// takenSites returns the ClusterInstances of the fleet and its patterns, as they were written.
func (l *loader) takenSites() []manifest.Manifest {
	return slices.DeleteFunc(slices.Clone(l.sites), func(m manifest.Manifest) bool { return !isSite(m) })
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
			class: result.ClassUnmodelled, fails: true, path: fields.Path{"spec", "nodes"}, try: "Leave it out with the group's except.",
			before: "There are several nodes in ", after: ", and snosim models only clusters of a single node.",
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
	for _, ref := range refsOf(api.HubKinds) {
		names = append(names, ref.Kind)
	}
	return names
}()

func shipped(m manifest.Manifest) bool { return strings.HasPrefix(m.At.File, manifest.BuiltinFolder) }
