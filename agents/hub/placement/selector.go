package placement

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/expression"
	"github.com/snosim/snosim/internal/kube"
)

// selector is an api.ClusterSelector, compiled.
type selector struct {
	labels, claims labels.Selector
	programs       []expression.Program
}

func compileSelector(given api.ClusterSelector, withCEL bool) (s selector, err error) {
	s.labels = labels.Everything()
	if given.LabelSelector != nil {
		s.labels, err = metav1.LabelSelectorAsSelector(given.LabelSelector)
		if err != nil {
			return s, err
		}
	}
	s.claims, err = metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchExpressions: given.ClaimSelector.MatchExpressions})
	if err != nil || !withCEL {
		return s, err
	}
	for _, text := range given.CELSelector.Expressions {
		program, err := expression.Compile(text)
		if err != nil {
			return s, err
		}
		s.programs = append(s.programs, program)
	}
	return s, nil
}

func (s selector) matches(cluster *kube.Object) bool {
	if !s.labels.Matches(labels.Set(cluster.Labels)) || !s.claims.Empty() && !s.claims.Matches(claimsOf(cluster)) {
		return false
	}
	return !slices.ContainsFunc(s.programs, func(program expression.Program) bool {
		holds, _ := program.Holds(cluster.Tree()) // an error only leaves the cluster out
		return !holds
	})
}

func claimsOf(cluster *kube.Object) labels.Set {
	return kube.Memo(cluster.Status, func() labels.Set {
		claims := labels.Set{}
		for _, claim := range kube.As[api.ClusterStatus](cluster.Status).Claims {
			claims[claim.Name] = claim.Value
		}
		return claims
	})
}

// predicates are a Placement's alternatives, compiled.
type predicates struct {
	selectors []selector
	hasCEL    bool
	// objection is why the Placement is misconfigured, if one of them is malformed.
	objection string
}

func (p placer) predicatesOf(placement *kube.Object) *predicates {
	return kube.Memo(placement.Spec, func() *predicates {
		compiled := &predicates{}
		for _, predicate := range kube.As[api.PlacementSpec](placement.Spec).Predicates {
			s, err := compileSelector(predicate.Required, p.Release.FullPlacements)
			if err != nil {
				return &predicates{objection: "Predicate:" + err.Error()}
			}
			compiled.selectors = append(compiled.selectors, s)
			compiled.hasCEL = compiled.hasCEL || len(s.programs) > 0
		}
		return compiled
	})
}

func (ps *predicates) match(cluster *kube.Object) bool {
	if ps.objection != "" {
		return false
	}
	return len(ps.selectors) == 0 || slices.ContainsFunc(ps.selectors, func(s selector) bool { return s.matches(cluster) })
}

// judgement is what one version of a Placement's predicates said of one version of a cluster.
type judgement struct {
	by      *predicates
	of      *kube.Object
	matches bool
}

// match runs a Placement's CEL expressions once for each version of a cluster, and not at each pass over the fleet.
func (p placer) match(placement kube.Key, ps *predicates, cluster *kube.Object) bool {
	if !ps.hasCEL {
		return ps.match(cluster)
	}
	if p.judged[placement] == nil {
		p.judged[placement] = map[string]judgement{}
	}
	j := p.judged[placement][cluster.Name]
	if j.by != ps || j.of != cluster {
		j = judgement{ps, cluster, ps.match(cluster)}
		p.judged[placement][cluster.Name] = j
	}
	return j.matches
}
