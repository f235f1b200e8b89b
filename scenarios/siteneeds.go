package scenarios

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
)

// need is an object without which a site is not installed, and the field that names it.
type need struct {
	history.Ref
	path fields.Path
}

func needsOf(site manifest.Manifest) (needs []need) {
	add := func(kind *kube.Kind, namespace, name string, path ...any) {
		ref := history.Ref{Kind: kind.Name, Namespace: namespace, Name: name}
		if name != "" && !slices.ContainsFunc(needs, func(n need) bool { return n.Ref == ref }) {
			needs = append(needs, need{ref, path})
		}
	}
	spec := site.Spec.Tree()
	add(api.Namespace, "", clusterOf(site), "spec", "clusterName")
	add(api.Namespace, "", site.Namespace, "metadata", "namespace")
	add(api.ClusterImageSet, "", kube.Text(spec, "clusterImageSetNameRef"), "spec", "clusterImageSetNameRef")
	add(api.Secret, site.Namespace, kube.Text(spec, "pullSecretRef", "name"), "spec", "pullSecretRef", "name")
	for i, ref := range kube.List(kube.At(spec, "extraManifestsRefs")) {
		add(api.ConfigMap, site.Namespace, kube.Text(ref, "name"), "spec", "extraManifestsRefs", i, "name")
	}
	for i, node := range kube.List(kube.At(spec, "nodes")) {
		elsewhere := kube.Text(node, "hostRef", "namespace")
		add(api.Namespace, "", elsewhere, "spec", "nodes", i, "hostRef", "namespace")
		add(api.Secret, cmp.Or(elsewhere, site.Namespace), kube.Text(node, "bmcCredentialsName", "name"), "spec", "nodes", i, "bmcCredentialsName", "name")
	}
	return needs
}

// shelf holds objects under the names by which a site needs them.
type shelf map[history.Ref]manifest.Manifest

// shelfOf takes the first of each name, and a Secret before what would make one.
func shelfOf(objects []manifest.Manifest) shelf {
	s := shelf{}
	for _, m := range objects {
		if first, taken := s[providedBy(m)]; !taken || makesSecret(first) {
			s[providedBy(m)] = m
		}
	}
	return s
}

func (s shelf) needsOf(site manifest.Manifest) (found []manifest.Manifest) {
	for _, n := range needsOf(site) {
		if m, has := s[n.Ref]; has {
			found = append(found, m)
		}
	}
	return found
}

// secretMakers are the kinds from which a controller makes a Secret, with the field of their spec that may name it.
var secretMakers = map[string][]string{
	"ExternalSecret":    {"target", "name"},
	"SealedSecret":      nil,
	"VaultStaticSecret": {"destination", "name"},
}

func makesSecret(m manifest.Manifest) bool {
	_, makes := secretMakers[m.Kind]
	return makes
}

// providedBy names what the hub has once it is given an object.
func providedBy(m manifest.Manifest) history.Ref {
	switch {
	case makesSecret(m):
		return history.Ref{Kind: api.Secret.Name, Namespace: m.Namespace, Name: cmp.Or(kube.Text(m.Spec.Tree(), secretMakers[m.Kind]...), m.Name)}
	case m.Kind == api.Namespace.Name || m.Kind == api.ClusterImageSet.Name: // a kustomization's namespace may have reached it
		return history.Ref{Kind: m.Kind, Name: m.Name}
	}
	return m.Ref()
}

// gatherNeeds returns what the input has for a site, as the hub is given it, and says what the run will stand in for.
// own are the objects of the site's own files, which win over those of the whole input.
func (l *loader) gatherNeeds(site manifest.Manifest, own []manifest.Manifest, input shelf) (needs []manifest.Manifest) {
	if shipped(site) {
		l.supply(pointingAt(site, l.at("fleet")), "The hub was given empty stand-ins for the Secrets and the ClusterImageSet of each copy of the built-in ", ".")
		return nil
	}
	rest := shelfOf(own)
	for _, n := range needsOf(site) {
		m, has := rest[n.Ref]
		if !has {
			m, has = input[n.Ref]
		}
		delete(rest, n.Ref)
		lacking := manifest.Manifest{Object: &kube.Object{Kind: n.Kind}, At: site.Locate(n.path...)}
		lacking.Namespace, lacking.Name = n.Namespace, n.Name
		switch {
		case !has && n.Kind == api.Namespace.Name:
			l.supply(lacking, "The hub was given ", ", which the input uses and does not define.")
		case !has:
			l.supply(lacking, "The input lacks ", ", so the hub was given an empty stand-in for each.")
		case makesSecret(m):
			l.supply(pointingAt(lacking, m.At), fmt.Sprintf("No controller runs for the kind %s, so the hub was given an empty stand-in for ", m.Kind), ".")
		default:
			m.Object = manifest.Fresh(m.Object)
			m.Namespace = n.Namespace
			needs = append(needs, m)
		}
	}
	for _, m := range own {
		if _, isData := rest[providedBy(m)]; isData {
			l.supply(m, "Each copy of a pattern was given a copy of ", ", under its own name.")
			m.Object = manifest.Fresh(m.Object)
			needs = append(needs, m)
		}
	}
	return needs
}
