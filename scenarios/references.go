package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/stockhub"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// A hub takes a reference that leads nowhere, and a rollout may converge without what it was to bring.

// place is a kind in a namespace.
type place struct{ kind, namespace string }

// inventory holds the names of the objects in each place.
type inventory map[place][]string

const (
	taint = "taint"
	// anyNamespace is the place of an object whose namespace is filled in later.
	anyNamespace = "*"
)

func (l *loader) inventoryOf(objects []manifest.Manifest) inventory {
	in := inventory{{taint, ""}: {api.Unavailable, api.Unreachable}}
	for _, o := range stockhub.Common() {
		in.add(place{o.Kind, o.Namespace}, o.Name)
	}
	objects = slices.Concat(objects, l.madeOnHub())
	for _, m := range slices.Concat(objects, l.hubPatches()) {
		if m.Kind == api.ManagedCluster.Name {
			for _, t := range kube.As[api.ClusterSpec](m.Spec).Taints {
				in.add(place{taint, ""}, t.Key)
			}
		}
	}
	for _, m := range objects {
		if isTemplated(m.Namespace) {
			in.add(place{m.Kind, anyNamespace}, m.Name)
		}
		in.add(place{m.Kind, m.Namespace}, m.Name)
		if m.Kind != api.Policy.Name {
			continue
		}
		in.add(place{m.APIVersion + " " + m.Kind, ""}, api.ReplicaName(m.Key()))
		for _, t := range kube.As[api.PolicySpec](m.Spec).Templates {
			if o, err := t.Object(); err == nil {
				in.add(place{o.APIVersion + " " + o.Kind, ""}, o.Name)
			}
		}
	}
	return in
}

func (in inventory) add(p place, name string) { in[p] = append(in[p], name) }

// mayHave is true as well where something fills a name in later.
func (in inventory) mayHave(p place, name string) bool {
	fits := func(other string) bool { return other == name || isTemplated(other) }
	return isTemplated(name) || slices.ContainsFunc(in[p], fits) || slices.ContainsFunc(in[place{p.kind, anyNamespace}], fits)
}

func isTemplated(text string) bool {
	return slices.ContainsFunc(templated, func(blank string) bool { return strings.Contains(text, blank) })
}

// reference is a field that names another object.
type reference struct {
	path fields.Path
	to   place
	name string
}

func (l *loader) reviewReferences() {
	all := l.hubObjects()
	applied := all[len(slices.Concat(l.revisions()...)):]
	for _, revision := range l.revisions() {
		l.follow(revision, l.inventoryOf(slices.Concat(revision, applied)))
	}
	l.follow(applied, l.inventoryOf(all))
	l.reviewWorks()
	l.reviewWorkTemplates()
	l.reviewPrerequisites(l.inventoryOf(slices.Concat(all, l.sites)))
}

func (l *loader) follow(objects []manifest.Manifest, in inventory) {
	for _, m := range objects {
		for _, r := range referencesOf(m) {
			if !in.mayHave(r.to, r.name) {
				l.remarkMissing(m, r, in)
			}
		}
		if api.PlacementBinding.Describes(m.APIVersion, m.Kind) {
			l.reviewPlacementRef(m)
		}
	}
}

func (l *loader) remarkMissing(m manifest.Manifest, r reference, in inventory) {
	where := ""
	if r.to.namespace != "" {
		where = " in the namespace " + r.to.namespace
	}
	l.remark(m, remark{
		class: result.ClassReference, path: r.path, try: suggestion(r.name, in[r.to]),
		before: fmt.Sprintf("The input has no %s %.100q%s, which is named in ", r.to.kind, r.name, where), after: ".",
	})
}

func referencesOf(m manifest.Manifest) (refs []reference) {
	add := func(kind, namespace, name string, path ...any) {
		if name != "" {
			refs = append(refs, reference{path, place{kind, namespace}, name})
		}
	}
	switch {
	case api.PlacementBinding.Describes(m.APIVersion, m.Kind):
		b := binding.Of(m.Object)
		add(b.PlacementRef.Kind, m.Namespace, b.PlacementRef.Name, "placementRef", "name")
		for i, subject := range b.Subjects {
			add(subject.Kind, m.Namespace, subject.Name, "subjects", i, "name")
		}
	case api.PolicySet.Describes(m.APIVersion, m.Kind):
		for i, name := range kube.As[api.PolicySetSpec](m.Spec).Policies {
			add(api.Policy.Name, m.Namespace, name, "spec", "policies", i)
		}
	case api.Placement.Describes(m.APIVersion, m.Kind):
		for i, name := range kube.As[api.PlacementSpec](m.Spec).ClusterSets {
			add(api.ClusterSetBinding.Name, m.Namespace, name, "spec", "clusterSets", i)
		}
		for i, toleration := range kube.As[api.PlacementSpec](m.Spec).Tolerations {
			add(taint, "", toleration.Key, "spec", "tolerations", i, "key")
		}
	case api.ClusterSetBinding.Describes(m.APIVersion, m.Kind):
		add(api.ClusterSet.Name, "", kube.As[api.ClusterSetBindingSpec](m.Spec).ClusterSet, "spec", "clusterSet")
	case api.Policy.Describes(m.APIVersion, m.Kind):
		add(api.ServiceAccount.Name, m.Namespace, kube.Text(m.Spec.Tree(), "hubTemplateOptions", "serviceAccountName"), "spec", "hubTemplateOptions", "serviceAccountName")
		refs = append(refs, dependenciesOf(m)...)
	}
	return refs
}

// dependenciesOf names a Policy as an SNO knows it, by its replica's name.
func dependenciesOf(m manifest.Manifest) (refs []reference) {
	add := func(dependencies []api.Dependency, path ...any) {
		for i, d := range dependencies {
			name := d.Name
			if d.Kind == api.Policy.Name && (d.Namespace != "" || !strings.Contains(name, ".")) {
				name = api.ReplicaName(kube.Key{Namespace: cmp.Or(d.Namespace, m.Namespace), Name: name})
			}
			refs = append(refs, reference{append(slices.Clone(path), i), place{d.APIVersion + " " + d.Kind, ""}, name})
		}
	}
	spec := kube.As[api.PolicySpec](m.Spec)
	add(spec.Dependencies, "spec", "dependencies")
	for i, t := range spec.Templates {
		add(t.ExtraDependencies, "spec", "policy-templates", i, "extraDependencies")
	}
	return refs
}

// reviewPlacementRef catches what the CRD cannot: it allows either group with either kind.
func (l *loader) reviewPlacementRef(m manifest.Manifest) {
	ref := binding.Of(m.Object).PlacementRef
	for _, kind := range [...]*kube.Kind{api.PlacementRule, api.Placement} {
		if ref.Kind == kind.Name && ref.APIGroup != "" && ref.APIGroup != kind.Group {
			l.remark(m, remark{
				class: result.ClassReference, fails: true, path: fields.Path{"placementRef", "apiGroup"}, try: fmt.Sprintf("Set it to %s.", kind.Group),
				before: fmt.Sprintf("There is no %s in %s, so a real hub places nothing through ", ref.Kind, ref.APIGroup), after: ".",
			})
		}
	}
}
