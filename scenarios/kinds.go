package scenarios

import (
	"path"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// readCRDs returns those under crds, and then those among the policies.
func (l *loader) readCRDs() (found []manifest.Manifest) {
	for _, path := range l.CRDs {
		more, err := files.ReadCRDs(path.Beside())
		l.problems.Take(path.At, err)
		found = append(found, more...)
	}
	for _, m := range l.Manifests {
		if m.Kind == api.CRD.Name {
			found = append(found, m)
		}
	}
	return found
}

// loadCRDs reads the user's CRDs. Of two for one kind, the later wins.
func (l *loader) loadCRDs() {
	found := l.readCRDs()
	l.Manifests = slices.DeleteFunc(l.Manifests, func(m manifest.Manifest) bool { return m.Kind == api.CRD.Name })
	for _, m := range found {
		if api.Defined(m.Object) == nil {
			l.problems.Add(m.At, "the CRD serves no version", "")
			continue
		}
		l.HubCRDs = append(slices.DeleteFunc(l.HubCRDs, func(o *kube.Object) bool { return o.Name == m.Name }), manifest.Fresh(m.Object))
	}
	l.Rules.Admission = l.Rules.Admission.WithCRDs(api.AllDefined(l.HubCRDs))
	for _, crd := range l.HubCRDs {
		l.learn(crd)
		kind := api.Defined(crd)
		if !l.Rules.Replace(crd) && (!slices.ContainsFunc(l.HubCustom(), kind.Is) || slices.ContainsFunc(api.SpokeCustom, kind.Is)) {
			l.SNOSeed = append(l.SNOSeed, crd)
		}
	}
}

func (l *loader) hubKinds() kube.Kinds {
	return kube.NewKinds(api.Builtin, l.HubCustom(), api.AllDefined(l.HubCRDs))
}

// snoKinds returns every kind that an SNO serves, or may come to.
func (l *loader) snoKinds() kube.Kinds {
	var crds []*kube.Object
	for _, tree := range l.allTrees() {
		if o, err := kube.FromTree(kube.Map(tree)); err == nil {
			crds = append(crds, o)
		}
	}
	kinds := stock.Kinds(l.Rules)
	for _, kind := range slices.Concat(l.Rules.Brought(), api.AllDefined(crds), api.AllDefined(l.SNOSeed), api.AllDefined(l.installedObjects())) {
		kinds[kind.ID.Value()] = kind
	}
	return kinds
}

func (l *loader) kindNames() (names []string) {
	for _, kinds := range [...]kube.Kinds{l.hubKinds(), l.snoKinds()} {
		for id := range kinds {
			names = append(names, id.Kind)
		}
	}
	return names
}

// assumeKinds serves the kinds that the input uses and nothing provides.
func (l *loader) assumeKinds() {
	hub, sno := l.hubKinds(), l.snoKinds()
	for _, m := range l.hubObjects() {
		if hub.Lookup(m.APIVersion, m.Kind) == nil && l.checkHubKind(hub, sno, m) {
			kind := kube.NewKind(m.APIVersion, m.Kind, "", m.Namespace != "")
			hub[kind.ID.Value()], l.HubCRDs = kind, append(l.HubCRDs, api.Definition(kind))
		}
		if api.Policy.Describes(m.APIVersion, m.Kind) {
			l.assumeForPolicy(sno, m)
		}
	}
	others := slices.Clone(l.sites)
	for _, s := range l.steps {
		if s.step.Target == plan.OnHub && s.step.Apply == nil {
			others = append(others, s.Manifest)
		}
	}
	for _, m := range others {
		if hub.Lookup(m.APIVersion, m.Kind) == nil {
			l.checkHubKind(hub, sno, m)
		}
	}
}

func (l *loader) assume(kinds kube.Kinds, ref api.Ref, policy string) *kube.Object {
	kind := kube.NewKind(ref.APIVersion, ref.Kind, "", ref.Namespace != "")
	kinds[kind.ID.Value()], l.Assumed = kind, append(l.Assumed, plan.Assumed{Kind: kind, Policy: policy})
	return api.Definition(kind)
}

// assumeVersion serves one more version of a kind that is assumed: snosim knows no more of the first than of this one.
func (l *loader) assumeVersion(sno kube.Kinds, ref api.Ref) {
	at := slices.IndexFunc(l.Assumed, func(a plan.Assumed) bool { return a.Policy != "" && a.Kind.Describes(ref.APIVersion, ref.Kind) })
	if at < 0 || sno.Lookup(ref.APIVersion, ref.Kind) != nil {
		return
	}
	kind := l.Assumed[at].Kind
	kind.OtherVersions = append(kind.OtherVersions, path.Base(ref.APIVersion))
	crd := api.Definition(kind)
	l.SNOSeed[slices.IndexFunc(l.SNOSeed, func(o *kube.Object) bool { return o.Kind == crd.Kind && o.Name == crd.Name })] = crd
}

func (l *loader) assumeForPolicy(sno kube.Kinds, m manifest.Manifest) {
	var refs []api.Ref
	for _, t := range kube.As[api.PolicySpec](m.Spec).Templates {
		if o, err := t.Object(); err == nil && kube.GroupOf(o.APIVersion) == api.PolicyGroup {
			refs = append(refs, api.Ref{APIVersion: o.APIVersion, Kind: o.Kind, Namespace: api.Unresolved})
		} else if err == nil {
			refs = append(refs, api.Ref{APIVersion: o.APIVersion, Kind: o.Kind})
		}
	}
	for _, t := range api.Wanted(m.Object) {
		refs = append(refs, t.Ref())
	}
	for _, ref := range refs {
		if ref.Kind == "" || ref.APIVersion == "" || strings.ContainsAny(ref.Kind+ref.APIVersion, "{<") {
			continue
		}
		l.assumeVersion(sno, ref)
		if sno.Lookup(ref.APIVersion, ref.Kind) == nil {
			if !l.checkSNOKind(sno, m, ref) || l.turnedOffEverywhere(ref) {
				continue
			}
			l.SNOSeed = append(l.SNOSeed, l.assume(sno, ref, api.ReplicaName(m.Key())))
		}
		// Whatever would have brought the kind would have brought its namespace.
		assumed := slices.ContainsFunc(l.Assumed, func(a plan.Assumed) bool { return a.Policy != "" && a.Kind.Describes(ref.APIVersion, ref.Kind) })
		if assumed && ref.Namespace != "" && !strings.ContainsAny(ref.Namespace, "{<") && !l.makesNamespace(ref.Namespace) {
			namespace := stock.Namespace(ref.Namespace)
			l.SNOSeed = append(l.SNOSeed, namespace)
			l.supply(manifest.Manifest{Object: namespace, At: positionOf(m, ref)}, "Every SNO was given ", ", for objects whose kind nothing provides.")
		}
	}
}

func (l *loader) makesNamespace(name string) bool {
	return slices.ContainsFunc(l.hubObjects(), func(m manifest.Manifest) bool {
		return m.Kind == api.Policy.Name && slices.ContainsFunc(api.Wanted(m.Object), func(t api.ObjectTemplate) bool {
			return t.Ref().Kind == api.Namespace.Name && t.Ref().Name == name
		})
	})
}

func positionOf(m manifest.Manifest, ref api.Ref) yamlfile.Position {
	if at, known := m.Inner[history.Ref{Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}]; known {
		return at
	}
	return m.At
}
