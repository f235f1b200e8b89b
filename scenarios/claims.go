package scenarios

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/kube"
)

// reviewClaims is to a Placement's claims what reviewSelectors is to labels. The run names no near claim.
func (l *loader) reviewClaims() {
	var known labelsInUse
	for _, m := range l.hubObjects() {
		if !api.Placement.Describes(m.APIVersion, m.Kind) {
			continue
		}
		for i, predicate := range kube.As[api.PlacementSpec](m.Spec).Predicates {
			for j, term := range predicate.Required.ClaimSelector.MatchExpressions {
				if known == nil {
					known = l.claimsInUse()
				}
				if slices.ContainsFunc(kube.Keys(known), isTemplated) { // that one may come to have any name
					return
				}
				// Clusters of one fleet share their claims' values, so another value is no mistake unless it is a slip.
				lacking := slices.DeleteFunc(known.lacks(term), func(u unmatched) bool { return u.meant == "" && u.label != term.Key })
				path := fields.Path{"spec", "predicates", i, "requiredClusterSelector", "claimSelector", "matchExpressions", j}
				l.reviewTerm(m, path, "claim", lacking, false)
			}
		}
	}
}

// claimsInUse returns the claims that the hub may ever be shown. Those that mirror a label stay on the cluster.
func (l *loader) claimsInUse() labelsInUse {
	known := labelsInUse{}
	claims := l.ownClaims()
	for _, m := range l.shapes() {
		claims = append(claims, claimsAmong(m.Shape.Common())...)
	}
	for _, claim := range claims {
		known.add(map[string]string{claim.Name: claim.Value})
	}
	known.add(map[string]string{api.VersionClaim: anyValue})
	return known
}

func claimsAmong(objects []*kube.Object) (claims []api.Claim) {
	for _, o := range objects {
		if api.SpokeClusterClaim.Describes(o.APIVersion, o.Kind) {
			claims = append(claims, api.Claim{Name: o.Name, Value: kube.Text(o.Spec.Tree(), "value")})
		}
	}
	return claims
}

// ownClaims returns those that a policy, a step or an operator rule makes.
func (l *loader) ownClaims() (claims []api.Claim) {
	note := func(object map[string]any) {
		if api.SpokeClusterClaim.Describes(kube.Text(object, "apiVersion"), kube.Text(object, "kind")) {
			claims = append(claims, api.Claim{Name: kube.Text(object, "metadata", "name"), Value: kube.Text(object, "spec", "value")})
		}
	}
	for _, tree := range l.allTrees() {
		note(kube.Map(tree))
	}
	kube.Walk(l.document.Get("operators").Tree(), note)
	return claims
}
