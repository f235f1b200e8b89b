package scenarios

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// reviewSelectors tells of the terms that name a label which no cluster ever has. Where a placement picks no
// cluster at all only a slip is told of, since a fleet is often a sample of the real one; and not even that,
// where the run will say it.
func (l *loader) reviewSelectors() {
	known := l.labelsInUse()
	for _, m := range l.hubObjects() {
		selectors := selectorsOf(m)
		idle := (m.Kind == api.PlacementRule.Name || m.Kind == api.Placement.Name) && !slices.ContainsFunc(selectors, l.picksAny)
		leftToRun := idle && l.runNamesSlip(m, known)
		for _, s := range selectors {
			for _, term := range s.terms {
				if !leftToRun || !isPositive(term) {
					l.reviewTerm(m, s.path, "label", known.lacks(term), idle)
				}
			}
		}
	}
}

// reviewTerm takes what a term names and no cluster has. noun says whether these are labels or claims.
func (l *loader) reviewTerm(m manifest.Manifest, path fields.Path, noun string, lacking []unmatched, idle bool) {
	for _, u := range lacking {
		r := remark{class: result.ClassReference, path: path, after: "."}
		switch {
		case u.meant != "":
			r.before, r.try = fmt.Sprintf("No cluster has the %s %.200s, which is named in ", noun, u.label), fmt.Sprintf("Did you mean %s?", u.meant)
		case idle:
			continue
		default:
			r.before = "A " + noun + " that no cluster has is named in "
			r.try = fmt.Sprintf("The first is %.200s. If it is spelt rightly, %s.", u.label, howToGive[noun])
		}
		l.remark(m, r)
	}
}

var howToGive = map[string]string{"label": "add a group that has it", "claim": "have a policy or a step make that ClusterClaim on the clusters"}

func isPositive(term metav1.LabelSelectorRequirement) bool {
	return term.Operator == metav1.LabelSelectorOpIn || term.Operator == metav1.LabelSelectorOpExists
}

// runNamesSlip reports whether the run is sure to say that a placement's policy reaches no cluster, and to name the label
// that is meant. It names one label, of those with which the groups arrive.
func (l *loader) runNamesSlip(placement manifest.Manifest, known labelsInUse) bool {
	selectors := selectorsOf(placement)
	if len(selectors) != 1 || len(kube.List(kube.At(placement.Spec.Tree(), "clusters"))) > 0 {
		return false
	}
	var slips []unmatched
	for _, term := range selectors[0].terms {
		lacking := known.lacks(term)
		if isPositive(term) {
			slips = append(slips, slices.DeleteFunc(lacking, func(u unmatched) bool { return u.meant == "" })...)
		}
	}
	if len(slips) != 1 || !l.aGroupArrivesWith(slips[0].meant) {
		return false
	}
	return l.isOnlyRoute(placement)
}

// aGroupArrivesWith takes a key, or a key, "=" and a value.
func (l *loader) aGroupArrivesWith(label string) bool {
	key, value, hasValue := strings.Cut(label, "=")
	for i := range l.Members {
		own, has := l.Members[i].Labels[key]
		isFirst := i == 0 || l.Members[i].Group != l.Members[i-1].Group
		if isFirst && has && (!hasValue || own == value) {
			return true
		}
	}
	return false
}

// isOnlyRoute reports whether some enabled policy is bound to this placement and no other, in a scenario with no step to change that.
func (l *loader) isOnlyRoute(placement manifest.Manifest) bool {
	if slices.ContainsFunc(l.Timeline, func(step plan.Step) bool { return step.Assert == nil }) {
		return false
	}
	byRef := indexByRef(l.Manifests)
	var here []history.Ref
	elsewhere := map[history.Ref]bool{}
	for _, m := range l.Manifests {
		if !api.PlacementBinding.Describes(m.APIVersion, m.Kind) || m.Namespace != placement.Namespace {
			continue
		}
		named := binding.Of(m.Object).PlacementRef
		for _, policy := range manifest.EnabledPolicies(m.Object, m.Namespace, byRef) {
			if named.Kind == placement.Kind && named.Name == placement.Name {
				here = append(here, policy.Ref())
			} else {
				elsewhere[policy.Ref()] = true
			}
		}
	}
	return slices.ContainsFunc(here, func(policy history.Ref) bool { return !elsewhere[policy] })
}

// unmatched is a label that no cluster has, and the one that it may be a slip of.
type unmatched struct{ label, meant string }

func (known labelsInUse) lacks(term metav1.LabelSelectorRequirement) (lacking []unmatched) {
	values, used := known[term.Key]
	switch {
	case isTemplated(term.Key) || strings.HasPrefix(term.Key, "feature.open-cluster-management.io/"):
		return nil
	case !used:
		return []unmatched{{term.Key, yamlfile.SlipOf(term.Key, kube.Keys(known))}}
	case values[anyValue]:
		return nil
	}
	for _, value := range term.Values {
		if values[value] || isTemplated(value) {
			continue
		}
		u := unmatched{label: term.Key + "=" + value}
		if meant := slipInLetters(value, values); meant != "" {
			u.meant = term.Key + "=" + meant
		}
		lacking = append(lacking, u)
	}
	return lacking
}

// slipInLetters takes no value for a slip of one with other digits, such as the next zone or version.
func slipInLetters(value string, values map[string]bool) string {
	const most = 100 // beyond that the values are the clusters' own, and each is near some other
	if len(values) > most || len(value) < 3 {
		return ""
	}
	alike := slices.DeleteFunc(kube.Keys(values), func(other string) bool { return !yamlfile.SameDigits(other, value) })
	return yamlfile.SlipOf(value, alike)
}
