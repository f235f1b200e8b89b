package scenarios

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// checkHubKind refuses a kind that the hub does not serve and that is surely a mistake. It reports whether it may be assumed.
func (l *loader) checkHubKind(hub, sno kube.Kinds, m manifest.Manifest) bool {
	if l.localServes(m.APIVersion, m.Kind) {
		return false
	}
	if fields.Listed(m.APIVersion, m.Kind) != nil {
		return true
	}
	known := refsOf(hub)
	for _, kind := range fields.Kinds() {
		known = append(known, api.Ref{APIVersion: kind.APIVersion, Kind: kind.Name})
	}
	ref := api.Ref{APIVersion: m.APIVersion, Kind: m.Kind}
	hint := mistaken(known, ref)
	if meant := inNearGroup(slices.Concat(known, refsOf(sno)), ref); meant != "" {
		hint = meant
	}
	if hint == "" {
		return true
	}
	field := "kind"
	if slices.ContainsFunc(known, func(k api.Ref) bool { return k.Kind == m.Kind }) {
		field = "apiVersion"
	}
	l.problems.Add(m.Locate(field), fmt.Sprintf("a hub has no kind %s in %s", m.Kind, m.APIVersion), hint)
	return false
}

// checkSNOKind is the like for a kind that a policy uses. The run shows what becomes of a misspelt name,
// since an SNO serves nothing like it. A misspelt group would be assumed, so it is refused.
func (l *loader) checkSNOKind(sno kube.Kinds, m manifest.Manifest, ref api.Ref) bool {
	if l.foundOnHub(m, ref) {
		return false
	}
	known := refsOf(sno)
	if hint := inNearGroup(slices.Concat(known, templateKindsOfTable()), ref); hint != "" {
		l.problems.Add(positionOf(m, ref), fmt.Sprintf("an SNO has no kind %s in %s", ref.Kind, ref.APIVersion), hint)
		return false
	}
	hint := mistaken(known, ref)
	if hint != "" {
		l.remark(pointingAt(m, positionOf(m, ref)), remark{
			class: result.ClassReference, try: sentence(hint),
			before: fmt.Sprintf("An SNO has no kind %.100s in %.100s, which is used in ", ref.Kind, ref.APIVersion), after: ".",
		})
	}
	return hint == ""
}

func templateKindsOfTable() (refs []api.Ref) {
	for _, kind := range fields.Kinds() {
		if kind.Group() == api.PolicyGroup {
			refs = append(refs, api.Ref{APIVersion: kind.APIVersion, Kind: kind.Name})
		}
	}
	return refs
}

func refsOf(kinds kube.Kinds) (refs []api.Ref) {
	for _, kind := range kinds {
		refs = append(refs, api.Ref{APIVersion: kind.APIVersion, Kind: kind.Name})
	}
	slices.SortFunc(refs, func(a, b api.Ref) int { return strings.Compare(a.APIVersion+a.Kind, b.APIVersion+b.Kind) })
	return refs
}

func didYouMean(ref api.Ref) string {
	return fmt.Sprintf("did you mean %s %s?", ref.APIVersion, ref.Kind)
}

// inNearGroup returns a hint for a known kind whose group is a slip of its own, or has another top-level domain.
func inNearGroup(known []api.Ref, ref api.Ref) string {
	group := kube.GroupOf(ref.APIVersion)
	if !strings.Contains(group, ".") || slices.ContainsFunc(known, func(k api.Ref) bool { return kube.GroupOf(k.APIVersion) == group }) {
		return ""
	}
	stem := func(group string) string { return strings.TrimSuffix(group, path.Ext(group)) }
	for _, k := range known {
		own := kube.GroupOf(k.APIVersion)
		if k.Kind == ref.Kind && (stem(own) == stem(group) || own == stem(group) || stem(own) == group || isMisspelt(group, own)) {
			return didYouMean(k)
		}
	}
	return ""
}

// isMisspelt reports whether a group is a slip of another, or the same with its first word cut short.
func isMisspelt(group, meant string) bool {
	word, domain, _ := strings.Cut(group, ".")
	meantWord, meantDomain, _ := strings.Cut(meant, ".")
	return domain == meantDomain && strings.HasPrefix(meantWord, word) || yamlfile.SlipOf(group, []string{meant}) != ""
}

// mistaken says why a kind that is not served must not be assumed: it is near one that is known, in the wrong
// one of ACM's groups, or in a group that only Kubernetes defines.
func mistaken(known []api.Ref, ref api.Ref) string {
	if validation.IsDNS1035Label(strings.ToLower(ref.Kind)) != nil {
		return "a kind's name has only ASCII letters, digits and hyphens"
	}
	group := kube.GroupOf(ref.APIVersion)
	namesakes := slices.DeleteFunc(slices.Clone(known), func(k api.Ref) bool { return k.Kind != ref.Kind })
	for _, k := range slices.Concat(namesakes, known) { // the kind itself, in another version, comes before one like it
		near := k.Kind == ref.Kind || yamlfile.SlipOf(ref.Kind, []string{k.Kind}) != ""
		if near && kube.GroupOf(k.APIVersion) == group {
			return didYouMean(k)
		}
	}
	if !strings.Contains(group, ".") || slices.ContainsFunc(api.Builtin, func(k *kube.Kind) bool { return k.Group == group }) {
		if namesakes != nil {
			return didYouMean(namesakes[0])
		}
		return "Kubernetes has no such kind, or snosim does not model it"
	}
	ofACM := func(k api.Ref) bool {
		return strings.HasSuffix(kube.GroupOf(k.APIVersion), "open-cluster-management.io")
	}
	if i := slices.IndexFunc(namesakes, ofACM); i >= 0 && ofACM(ref) {
		return didYouMean(namesakes[i])
	}
	return ""
}
