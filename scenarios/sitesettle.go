package scenarios

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/scenarios/internal/gitops"
)

// settleSites sorts out all that the groups' files hold, now that the policies are known. What a site needs arrives with
// its cluster, what belongs to a site that is left out is dropped, and the rest is on the hub from the start.
// Afterwards l.sites has only what the run uses.
func (l *loader) settleSites() {
	l.Manifests = l.withoutSites(l.Manifests)
	taken := l.fillNeeds(shelfOf(slices.Concat(l.Manifests, l.sites)))
	needed, homes, leftOut := map[history.Ref]bool{}, map[string]bool{}, map[string]bool{}
	for _, site := range taken {
		for _, n := range needsOf(site) {
			needed[n.Ref] = !shipped(site) || needed[n.Ref]
		}
		homes[site.Namespace], homes[clusterOf(site)] = true, true
		for _, ref := range templateRefsOf(site) {
			homes[ref.Namespace] = true
		}
	}
	for _, m := range l.sites {
		if isSite(m) && !homes[clusterOf(m)] {
			leftOut[clusterOf(m)] = true
			l.otherSites = append(l.otherSites, m)
		}
	}
	var arriving, shared []manifest.Manifest
	for _, m := range l.sites {
		switch {
		case isSite(m):
		case needed[providedBy(m)]:
			arriving = append(arriving, m)
		case !leftOut[m.Namespace] && (m.Kind != api.Namespace.Name || !leftOut[m.Name]):
			l.publishNotes(m)
			shared = append(shared, m)
		}
	}
	shared = l.given(l.asApplied(append(shared, namespacesOf(slices.Concat(l.Manifests, shared), arriving)...)))
	l.sites = slices.Concat(taken, arriving, shared)
	l.Manifests = l.joined(l.Manifests, shared)
}

// fillNeeds gives each cluster its Needs, and returns the sites that the clusters come from.
func (l *loader) fillNeeds(input shelf) (taken []manifest.Manifest) {
	var site manifest.Manifest
	var named []need
	var needs []manifest.Manifest
	for i := range l.Members {
		m := &l.Members[i]
		written := l.siteOf[m.Name]
		if m.Instance == nil || written == nil {
			continue
		}
		if written.Object != site.Object { // a pattern's copies follow one another
			site = written.Manifest
			taken = append(taken, site)
			named = needsOf(site)
			needs = l.gatherNeeds(site, written.own, input)
		}
		if m.Group.Sites.Text == "" {
			m.Needs = copiedNeeds(site, named, needs, m.Name)
			continue
		}
		m.Needs = needs
		settleIn(m)
	}
	return taken
}

// settleIn puts the needs of a site that names no namespace where the site went.
func settleIn(m *plan.Member) {
	for _, n := range m.Needs {
		if n.Kind == api.Secret.Name || n.Kind == api.ConfigMap.Name {
			n.Namespace = cmp.Or(n.Namespace, m.Instance.Namespace)
		}
	}
}

// namespacesOf returns those of the candidates that are the namespace of one of the objects.
func namespacesOf(objects, candidates []manifest.Manifest) []manifest.Manifest {
	used := map[string]bool{}
	for _, m := range objects {
		used[m.Namespace] = true
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(m manifest.Manifest) bool { return m.Kind != api.Namespace.Name || !used[m.Name] })
}

// withoutSites leaves the groups' own sites out of the policies, which may list the same folder. Any other stays, and is reviewed as a stranger.
func (l *loader) withoutSites(policies []manifest.Manifest) []manifest.Manifest {
	known := map[string][]manifest.Manifest{}
	for _, site := range l.takenSites() {
		known[clusterOf(site)] = append(known[clusterOf(site)], site)
	}
	excepted := map[string]bool{}
	for _, g := range l.Fleet {
		for _, name := range g.Except {
			excepted[name] = true
		}
	}
	fleet := l.memberNames()
	return slices.DeleteFunc(policies, func(m manifest.Manifest) bool {
		if !isSite(m) {
			return false
		}
		name := clusterOf(m)
		same := slices.ContainsFunc(known[name], func(site manifest.Manifest) bool { return kube.SameTree(site.Spec.Tree(), m.Spec.Tree()) })
		if !same && fleet.Has(name) {
			l.problems.Add(m.At, fmt.Sprintf("the policies have a site for %s, and the fleet has another", name), "give a site only under fleet; a step can patch it")
		}
		return same || excepted[name]
	})
}

// given leaves out the namespaces that loading made.
func (l *loader) given(objects []manifest.Manifest) []manifest.Manifest {
	return slices.DeleteFunc(slices.Clone(objects), func(m manifest.Manifest) bool { return l.made[m.Object] })
}

// joined returns a revision of the policies with the objects that the sites share.
func (l *loader) joined(revision, shared []manifest.Manifest) []manifest.Manifest {
	if len(shared) == 0 {
		return revision
	}
	all, err := gitops.Distinct(l.asApplied(slices.Concat(l.given(revision), shared)))
	l.problems.Take(l.at("fleet"), err)
	return inOrderOfApplying(all)
}

// keepSitesInRevisions keeps a step that changes the policies from pruning what the sites brought.
func (l *loader) keepSitesInRevisions() {
	atStart := map[history.Ref]bool{}
	for _, m := range l.Manifests {
		atStart[m.Ref()] = true
	}
	shared := slices.DeleteFunc(slices.Clone(l.sites), func(m manifest.Manifest) bool { return isSite(m) || !atStart[m.Ref()] })
	for i := range l.Actions {
		if a := &l.Actions[i]; a.Revision != nil {
			a.Revision = l.joined(l.withoutSites(a.Revision), shared)
		}
	}
}
