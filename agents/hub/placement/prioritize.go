package placement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// topScore is the best that a prioritizer gives, and its negative the worst.
const topScore = 100

// contest is the clusters among which a Placement must pick.
type contest struct {
	hub       kube.Reader
	placement kube.Key
	clusters  []*kube.Object
	decided   map[string]bool
}

// prioritizers holds the built-in ones. A cluster that one leaves out scores zero.
var prioritizers = map[string]func(contest) map[string]int{
	"Steady":                    contest.steady,
	"Balance":                   contest.balance,
	"ResourceAllocatableCPU":    func(c contest) map[string]int { return c.allocatable("cpu") },
	"ResourceAllocatableMemory": func(c contest) map[string]int { return c.allocatable("memory") },
}

// weightsOf returns the weights of the built-in prioritizers, or why the Placement is misconfigured.
// An add-on's scores need none: no add-on publishes any, and so every cluster has zero.
func weightsOf(policy api.PrioritizerPolicy) (weights map[string]int, objection string) {
	weights = map[string]int{}
	switch policy.Mode {
	case "", "Additive":
		weights["Steady"], weights["Balance"] = 1, 1
	case "Exact":
	default:
		return nil, ":incorrect prioritizer policy mode: " + policy.Mode
	}
	for _, c := range policy.Configurations {
		weight := *cmp.Or(c.Weight, new(1))
		switch {
		case c.Coordinate == nil:
			return nil, ":scoreCoordinate field is required"
		case cmp.Or(c.Coordinate.Type, "BuiltIn") == "BuiltIn":
			weights[c.Coordinate.BuiltIn] = weight
		case c.Coordinate.AddOn == nil && weight != 0:
			return nil, ":addOn should not be empty"
		}
	}
	maps.DeleteFunc(weights, func(_ string, weight int) bool { return weight == 0 })
	for _, name := range kube.Keys(weights) {
		if prioritizers[name] == nil {
			return nil, ":incorrect builtin prioritizer: " + name
		}
	}
	return weights, ""
}

// winners returns, by name, the n clusters with the highest sum of scores. A tie goes to the first name.
func (c contest) winners(weights map[string]int, n int) []*kube.Object {
	sums := map[string]int{}
	for name, weight := range weights {
		for cluster, score := range prioritizers[name](c) {
			sums[cluster] += weight * score
		}
	}
	byName := func(a, b *kube.Object) int { return strings.Compare(a.Name, b.Name) }
	ranked := slices.SortedFunc(slices.Values(c.clusters), func(a, b *kube.Object) int { return cmp.Or(sums[b.Name]-sums[a.Name], byName(a, b)) })
	return slices.SortedFunc(slices.Values(ranked[:n]), byName)
}

func (c contest) steady() map[string]int {
	scores := map[string]int{}
	for cluster := range c.decided {
		scores[cluster] = topScore
	}
	return scores
}

// balance prefers the clusters that the fewest other placements have.
func (c contest) balance() map[string]int {
	// A real hub mirrors each rule in PlacementDecisions, and always has the global Placement.
	uses, most, everywhere := map[string]int{}, 0, 0
	if c.hub.Get(api.Placement, global) == nil {
		everywhere = 1
	}
	for _, decider := range slices.Concat(c.hub.List(api.PlacementDecision, ""), c.hub.List(api.PlacementRule, "")) {
		if decider.Namespace == c.placement.Namespace && decider.Labels[api.PlacementLabel] == c.placement.Name {
			continue
		}
		for _, cluster := range api.DecidedBy(decider) {
			uses[cluster]++
			most = max(most, uses[cluster])
		}
	}
	scores := map[string]int{}
	for _, cluster := range c.clusters {
		share := float64(uses[cluster.Name]+everywhere) / float64(max(1, most+everywhere))
		scores[cluster.Name] = 2 * int(topScore*(0.5-share))
	}
	return scores
}

// allocatable spreads the scores between the clusters with the least and the most of a resource.
func (c contest) allocatable(name string) map[string]int {
	amounts := map[string]float64{}
	for _, cluster := range c.clusters {
		written := kube.At(kube.As[api.ClusterStatus](cluster.Status).Allocatable.Tree(), name)
		if amount, err := resource.ParseQuantity(fmt.Sprint(written)); err == nil {
			amounts[cluster.Name] = amount.AsApproximateFloat64()
		}
	}
	sorted, scores := slices.Sorted(maps.Values(amounts)), map[string]int{}
	for cluster, amount := range amounts {
		least, most := sorted[0], sorted[len(sorted)-1]
		scores[cluster] = topScore
		if most > least {
			scores[cluster] = int(((amount-least)/(most-least) - 0.5) * 2 * topScore)
		}
	}
	return scores
}
