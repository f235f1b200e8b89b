package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// loadCRDs reads the user's CRDs. Of two for one kind, the later wins.
func (l *loader) loadCRDs() {
	var found []manifest.Manifest
	for _, path := range l.CRDs {
		more, err := files.Read(path.Beside())
		if more = slices.DeleteFunc(more, func(m manifest.Manifest) bool { return m.Kind != api.CRD.Name }); err == nil && len(more) == 0 {
			err = fmt.Errorf("%s holds no CustomResourceDefinition", path.Beside())
		}
		l.problems.Take(path.At, err)
		found = append(found, more...)
	}
	for _, m := range l.Manifests {
		if m.Kind == api.CRD.Name {
			found = append(found, m)
		}
	}
	l.Manifests = slices.DeleteFunc(l.Manifests, func(m manifest.Manifest) bool { return m.Kind == api.CRD.Name })
	for _, m := range found {
		if api.Defined(m.Object) == nil {
			l.problems.Add(m.At, "the CRD serves no version", "")
			continue
		}
		l.HubCRDs = append(slices.DeleteFunc(l.HubCRDs, func(o *kube.Object) bool { return o.Name == m.Name }), manifest.Fresh(m.Object))
	}
	for _, crd := range l.HubCRDs {
		kind := api.Defined(crd)
		if !l.Rules.Replace(crd) && (!slices.ContainsFunc(api.HubCustom, kind.Is) || slices.ContainsFunc(api.SpokeCustom, kind.Is)) {
			l.SNOSeed = append(l.SNOSeed, crd)
		}
	}
}

func (l *loader) hubKinds() kube.Kinds {
	return kube.NewKinds(api.Builtin, api.HubCustom, api.AllDefined(l.HubCRDs))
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
	for _, kind := range slices.Concat(l.Rules.Brought(), api.AllDefined(crds), api.AllDefined(l.SNOSeed)) {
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

// mistaken says why a kind that is not served must not be assumed: it is near one that is known,
// or in a group that only Kubernetes defines.
func mistaken(kinds kube.Kinds, ref api.Ref) string {
	if validation.IsDNS1035Label(strings.ToLower(ref.Kind)) != nil {
		return "a kind's name has only ASCII letters, digits and hyphens"
	}
	group, best := kube.GroupOf(ref.APIVersion), ""
	for _, kind := range kinds {
		near := kind.Group == group && len(ref.Kind) < 64 && levenshtein.ComputeDistance(strings.ToLower(kind.Name), strings.ToLower(ref.Kind)) <= min(2, len(kind.Name)/4)
		if hint := fmt.Sprintf("did you mean %s %s?", kind.APIVersion, kind.Name); near && hint > best {
			best = hint
		}
	}
	if best == "" && (!strings.Contains(group, ".") || slices.ContainsFunc(api.Builtin, func(k *kube.Kind) bool { return k.Group == group })) {
		return "Kubernetes has no such kind, or snosim does not model it"
	}
	return best
}

// assumeKinds serves the kinds that the input uses and nothing provides.
func (l *loader) assumeKinds() {
	hub, sno := l.hubKinds(), l.snoKinds()
	for _, m := range l.hubObjects() {
		ref := api.Ref{APIVersion: m.APIVersion, Kind: m.Kind, Namespace: m.Namespace}
		if hub.Lookup(m.APIVersion, m.Kind) == nil {
			if hint := mistaken(hub, ref); hint != "" {
				l.problems.Add(m.At, fmt.Sprintf("a hub has no kind %s in %s", m.Kind, m.APIVersion), hint)
			} else {
				l.HubCRDs = append(l.HubCRDs, l.assume(hub, ref, ""))
			}
		}
		if api.Policy.Describes(m.APIVersion, m.Kind) {
			l.assumeForPolicy(sno, m)
		}
	}
}

func (l *loader) assume(kinds kube.Kinds, ref api.Ref, policy string) *kube.Object {
	kind := kube.NewKind(ref.APIVersion, ref.Kind, "", ref.Namespace != "")
	kinds[kind.ID.Value()], l.Assumed = kind, append(l.Assumed, plan.Assumed{Kind: kind, Policy: policy})
	return api.Definition(kind)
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
		if sno.Lookup(ref.APIVersion, ref.Kind) == nil {
			if hint := mistaken(sno, ref); hint != "" {
				l.Warnings.Add(positionOf(m, ref), fmt.Sprintf("an SNO has no kind %s in %s", ref.Kind, ref.APIVersion), hint)
				continue
			}
			l.SNOSeed = append(l.SNOSeed, l.assume(sno, ref, api.ReplicaName(m.Key())))
		}
		// Whatever would have brought the kind would have brought its namespace.
		assumed := slices.ContainsFunc(l.Assumed, func(a plan.Assumed) bool { return a.Policy != "" && a.Kind.Describes(ref.APIVersion, ref.Kind) })
		if assumed && ref.Namespace != "" && !strings.ContainsAny(ref.Namespace, "{<") && !l.makesNamespace(ref.Namespace) {
			l.SNOSeed = append(l.SNOSeed, stock.Namespace(ref.Namespace))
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
