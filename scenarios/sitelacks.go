package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
)

// reviewPrerequisites doubts a stand-in where the input has other objects of the kind, so that they are not just kept out of Git.
// It always doubts one for extra manifests, since those decide what the cluster is.
func (l *loader) reviewPrerequisites(in inventory) {
	l.placeSiteOperator(in)
	named := map[history.Ref]bool{}
	for _, m := range l.sites {
		if makesSecret(m) {
			in.add(place{api.Secret.Name, m.Namespace}, providedBy(m).Name)
		} else if m.Kind == api.ClusterImageSet.Name {
			in.add(place{m.Kind, ""}, m.Name)
		}
	}
	for _, site := range l.takenSites() {
		for _, n := range needsOf(site) {
			named[n.Ref] = true
		}
	}
	strays := l.strays(named)
	for _, site := range l.takenSites() {
		l.reviewSiteTemplates(site, in)
		for _, n := range needsOf(site) {
			where := place{n.Kind, n.Namespace}
			stray, isMisplaced := strays[history.Ref{Kind: n.Kind, Name: n.Name}]
			switch {
			case shipped(site) || n.Kind == api.Namespace.Name || in.mayHave(where, n.Name):
			case isMisplaced:
				l.remark(stray, remark{
					class: result.ClassReference, fails: n.Kind == api.ConfigMap.Name, path: fields.Path{"metadata", "namespace"},
					before: "A site lacks an object that it names, and nothing uses ", after: " of that name in another namespace. A hub without it installs nothing.",
					try: "Put it in the namespace " + n.Namespace + ".",
				})
			case n.Kind == api.ConfigMap.Name:
				l.remarkNoManifests(site, n, meantConfigMap(n, in, named))
			case in[where] != nil:
				l.remark(site, remark{
					class: result.ClassReference, path: n.path, try: suggestion(n.Name, in[where]),
					before: fmt.Sprintf("The input has other %ss, and not the one that %s names in ", n.Kind, n.path.General()), after: ". A stand-in was supplied.",
				})
			}
		}
	}
}

// strays returns, by kind and name, the ConfigMaps and Secrets among the sites that no site names.
// Those in the namespaces of OpenShift and ACM are the hub's own.
func (l *loader) strays(named map[history.Ref]bool) map[history.Ref]manifest.Manifest {
	strays := map[history.Ref]manifest.Manifest{}
	for _, m := range l.sites {
		if (m.Kind == api.ConfigMap.Name || m.Kind == api.Secret.Name) && !named[m.Ref()] && !strings.HasPrefix(m.Namespace, "open") {
			strays[history.Ref{Kind: m.Kind, Name: m.Name}] = m
		}
	}
	return strays
}

// meantConfigMap returns a ConfigMap that no site names and that a need seems to be meant for, or "".
func meantConfigMap(n need, in inventory, named map[history.Ref]bool) string {
	unnamed := slices.DeleteFunc(slices.Clone(in[place{n.Kind, n.Namespace}]), func(name string) bool {
		return named[history.Ref{Kind: n.Kind, Namespace: n.Namespace, Name: name}]
	})
	for _, name := range unnamed {
		// Kustomize does not know that extraManifestsRefs refers to a name to which it adds a hash.
		if strings.HasPrefix(name, n.Name+"-") {
			return name
		}
	}
	return yamlfile.Nearest(n.Name, unnamed)
}

func (l *loader) remarkNoManifests(site manifest.Manifest, n need, meant string) {
	r := remark{
		class: result.ClassReference, path: n.path, try: "Give it among the sites or the policies, in the site's namespace.",
		before: "The input lacks a ConfigMap that extraManifestsRefs names in ", after: ". A hub without it installs nothing; here the cluster was installed without those manifests.",
	}
	if meant != "" {
		r.fails = true
		r.before = "The input has a ConfigMap with nearly the name that extraManifestsRefs gives in "
		r.after = ", and none with that name, so a real hub installs nothing."
		r.try = fmt.Sprintf("Did you mean %q? A configMapGenerator needs disableNameSuffixHash.", meant)
	}
	l.remark(site, r)
}
