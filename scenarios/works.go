package scenarios

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// reviewWorks tells of a ManifestWork that no klusterlet reads.
func (l *loader) reviewWorks() {
	for _, m := range l.hubObjects() {
		isFor := func(member plan.Member) bool { return member.Name == m.Namespace }
		if api.ManifestWork.Describes(m.APIVersion, m.Kind) && !strings.Contains(m.Namespace, "${") && !slices.ContainsFunc(l.Members, isFor) {
			l.remark(m, remark{
				class: result.ClassUnmodelled, before: "Nothing acts on ", after: ", because no cluster of the fleet has that namespace.",
				try: "Put it in the namespace of its cluster.",
			})
		}
	}
}

// reviewWorkTemplates tells of a ManifestWorkReplicaSet that is meant as more than a CGU's template, which is all that it is here.
func (l *loader) reviewWorkTemplates() {
	all := slices.Concat(l.hubObjects(), l.hubPatches())
	in := l.inventoryOf(l.hubObjects())
	for _, m := range all {
		if !api.ManifestWorkReplicaSet.Describes(m.APIVersion, m.Kind) {
			continue
		}
		placed := slices.ContainsFunc(kube.As[api.WorkSetSpec](m.Spec).Placements, func(ref api.Ref) bool {
			return in.mayHave(place{api.Placement.Name, m.Namespace}, ref.Name)
		})
		named := slices.ContainsFunc(all, func(cgu manifest.Manifest) bool {
			return api.CGU.Describes(cgu.APIVersion, cgu.Kind) && cgu.Namespace == m.Namespace && slices.Contains(kube.As[api.CGUSpec](cgu.Spec).WorkTemplates, m.Name)
		})
		if placed || !named {
			l.remark(m, remark{
				class: result.ClassUnmodelled, fails: true, path: fields.Path{"spec", "placementRefs"},
				before: "No ManifestWork is made for the placements of ", after: ": such an object counts only as a CGU's template.",
				try: "Name it in a CGU's manifestWorkTemplates and give it a placement that does not exist, or give each cluster a ManifestWork.",
			})
		}
	}
}
