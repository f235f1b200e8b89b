package tuned

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// contest is how the Tuneds of a cluster fare on one node.
type contest struct {
	cluster    kube.Reader
	node, pool *kube.Object
	tuneds     []*kube.Object
	won        choice
	applied    *tuning
}

// Ignored returns the user's Tuneds and PerformanceProfiles whose tuning a node of the pool does not get, unless that is meant.
func Ignored(cluster kube.Reader, node, pool *kube.Object) (all []history.Ignored) {
	c := contest{cluster: cluster, node: node, pool: pool, tuneds: liveTuneds(cluster), applied: &tuning{}}
	c.won = choose(c.tuneds, node, pool)
	if c.won.by != nil {
		c.applied = c.won.outcome(c.tuneds, node, pool)
	}
	for _, tuned := range cluster.List(Tuned, "") {
		if tuned.Deleting() || !isUsers(tuned) {
			continue
		}
		if found := c.judge(tuned); found.Why != "" {
			found.Object = machine.OriginOf(tuned)
			all = append(all, c.withLosses(found, tuned))
		}
	}
	return slices.Concat(all, c.displaced(), c.duplicated())
}

// duplicated returns the Tuneds that define a profile anew, after one whose name comes first.
func (c contest) duplicated() (all []history.Ignored) {
	type definition struct {
		by   *kube.Object
		data string
	}
	first := map[string]definition{}
	for _, tuned := range slices.DeleteFunc(slices.Clone(c.tuneds), isStock) {
		for _, profile := range kube.As[tunedSpec](tuned.Spec).Profiles {
			earlier, defined := first[profile.Name]
			if !defined {
				first[profile.Name] = definition{tuned, profile.Data}
			} else if earlier.data != profile.Data {
				all = append(all, history.Ignored{
					Object: machine.OriginOf(tuned), Why: history.Duplicated, By: machine.OriginOf(earlier.by), Profiles: []string{profile.Name},
				})
			}
		}
	}
	return all
}

func isUsers(tuned *kube.Object) bool { return !machine.IsMade(tuned) && !isStock(tuned) }

// isStock tells the operator's own Tuneds, which come with the objects of a real cluster.
func isStock(tuned *kube.Object) bool {
	return tuned.Namespace == Namespace && (tuned.Name == stockTuned || tuned.Name == "rendered")
}

func (c contest) judge(tuned *kube.Object) history.Ignored {
	recommended := kube.As[tunedSpec](tuned.Spec).Recommend
	switch {
	case tuned.Namespace != Namespace:
		return history.Ignored{Why: history.Elsewhere}
	case tuned == c.won.by:
		return history.Ignored{Why: c.judgeWinner()}
	case c.applied.loadsFrom(tuned), slices.ContainsFunc(recommended, func(r recommendation) bool { return needsPods(r.Match) }):
		return history.Ignored{}
	case len(recommended) == 0 && c.isNamed(tuned):
		return history.Ignored{}
	case len(recommended) == 0:
		return history.Ignored{Why: history.Unnamed}
	}
	if best, matched := c.bestOf(recommended); matched {
		return c.judgeLoser(best)
	}
	pools := c.poolsOf(recommended)
	if c.isTwin(tuned, pools) {
		return history.Ignored{}
	}
	return history.Ignored{Why: history.Unmatched, Pools: pools}
}

func (c contest) judgeWinner() history.Why {
	switch {
	case c.applied.missing != "": // the node's Profile says so
		return ""
	case len(c.applied.assumed) > 0 && len(profilesOf(c.won.by)) > 0 && !c.isNamed(c.won.by):
		return history.Unnamed
	case !c.won.forPool && !machine.Render(c.cluster, c.pool).HasArguments(c.applied.arguments):
		return history.ChosenByNode
	}
	return ""
}

// judgeLoser takes it for meant that one of the user's Tuneds is ahead of another, as a site's is of its group's.
func (c contest) judgeLoser(best recommendation) history.Ignored {
	found, priority := history.Ignored{Why: history.Outranked}, int64(stockPriority)
	if c.won.by != nil && !isStock(c.won.by) {
		found.By, priority = machine.OriginOf(c.won.by), c.won.Priority
	}
	switch {
	case best.Profile == c.won.Profile:
		return history.Ignored{}
	case best.Priority == priority:
		found.Why = history.Tied
	case c.won.by != nil && isUsers(c.won.by):
		return history.Ignored{}
	}
	return found
}

func (c contest) bestOf(all []recommendation) (best recommendation, matched bool) {
	for _, r := range all {
		if (r.isForNode(c.node) || r.isForPool(c.pool)) && (!matched || r.Priority < best.Priority) {
			best, matched = r, true
		}
	}
	return best, matched
}

func needsPods(rules []match) bool {
	return slices.ContainsFunc(rules, func(m match) bool { return m.Type == "pod" || needsPods(m.Match) })
}

// outcomes returns what TuneD would make of each of a Tuned's recommendations.
func (c contest) outcomes(tuned *kube.Object) (all []*tuning) {
	for _, r := range kube.As[tunedSpec](tuned.Spec).Recommend {
		all = append(all, choice{recommendation: r, by: tuned}.outcome(c.tuneds, c.node, c.pool))
	}
	return all
}

// isNamed reports whether some recommendation, OpenShift's own included, leads to one of the Tuned's profiles.
func (c contest) isNamed(tuned *kube.Object) bool {
	for _, name := range profilesOf(tuned) {
		if _, replaces := shipped[name]; replaces || strings.HasPrefix(name, "provider-") {
			return true
		}
	}
	return slices.ContainsFunc(c.tuneds, func(other *kube.Object) bool {
		return slices.ContainsFunc(c.outcomes(other), func(t *tuning) bool { return t.loadsFrom(tuned) })
	})
}

// poolsOf returns the pools that recommendations are for, by the labels of their MachineConfigs or of their nodes.
func (c contest) poolsOf(all []recommendation) (names []string) {
	for _, pool := range c.cluster.List(api.MachineConfigPool, "") {
		selects := func(m match) bool {
			return machine.SelectorsOf(pool).Nodes.Matches(labels.Set{m.Label: *cmp.Or(m.Value, new(""))})
		}
		isFor := func(r recommendation) bool { return r.isForPool(pool) || slices.ContainsFunc(r.Match, selects) }
		if pool.Name != c.pool.Name && slices.ContainsFunc(all, isFor) {
			names = append(names, pool.Name)
		}
	}
	return names
}

// isTwin reports whether a Tuned is for nodes that may be added to one of the pools.
func (c contest) isTwin(tuned *kube.Object, pools []string) bool {
	for _, pool := range pools {
		twin := func(other *kube.Object) bool {
			_, matched := c.bestOf(kube.As[tunedSpec](other.Spec).Recommend)
			return matched && (withoutPool(tuned.Name, pool) == withoutPool(other.Name, c.pool.Name) || sameData(tuned, other))
		}
		patches := func(name string) bool {
			return slices.ContainsFunc(c.outcomes(tuned), func(t *tuning) bool { return t.loads(tunedPrefix + name) })
		}
		if slices.ContainsFunc(c.tuneds, twin) || slices.ContainsFunc(c.performanceProfiles(pool), patches) {
			return true
		}
	}
	return false
}

func withoutPool(name, pool string) string {
	return strings.Trim(strings.Replace("-"+name+"-", "-"+pool+"-", "-", 1), "-")
}

func sameData(a, b *kube.Object) bool {
	ours, theirs := kube.As[tunedSpec](a.Spec).Profiles, kube.As[tunedSpec](b.Spec).Profiles
	return len(ours) > 0 && slices.EqualFunc(ours, theirs, func(x, y tunedProfile) bool { return x.Data == y.Data })
}

// performanceProfiles returns the names of a pool's.
func (c contest) performanceProfiles(pool string) (names []string) {
	for _, profile := range c.cluster.List(PerformanceProfile, "") {
		if its, _ := PoolFor(c.cluster, profile); its != nil && its.Name == pool {
			names = append(names, profile.Name)
		}
	}
	return names
}

// displaced returns the pool's PerformanceProfiles that the user's winning Tuned leaves out.
func (c contest) displaced() (all []history.Ignored) {
	if c.won.by == nil || !isUsers(c.won.by) || c.applied.missing != "" {
		return nil
	}
	for _, name := range c.performanceProfiles(c.pool.Name) {
		made := c.cluster.Get(Tuned, kube.Key{Namespace: Namespace, Name: tunedPrefix + name})
		if made != nil && !c.applied.loads(made.Name) {
			found := history.Ignored{Object: machine.OriginOf(made), Why: history.Displaced, By: machine.OriginOf(c.won.by)}
			all = append(all, c.withLosses(found, made))
		}
	}
	return all
}

// withLosses adds what a policy may wait for in vain while the Tuned does not apply.
func (c contest) withLosses(found history.Ignored, tuned *kube.Object) history.Ignored {
	if found.Why != history.ChosenByNode {
		for _, r := range kube.As[tunedSpec](tuned.Spec).Recommend {
			found.Profiles = append(found.Profiles, r.Profile)
		}
	}
	if tuned.Namespace != Namespace {
		c.tuneds = append(slices.Clone(c.tuneds), tuned)
	}
	config := kube.Key{Name: bootPrefix + c.pool.Name}
	boots := slices.ContainsFunc(c.outcomes(tuned), func(t *tuning) bool { return len(t.arguments) > 0 })
	if (boots || found.Why == history.Unnamed && tuned == c.won.by) && c.cluster.Get(api.MachineConfig, config) == nil {
		found.Makes = []history.Ref{{Kind: api.MachineConfig.Name, Name: config.Name}}
	}
	return found
}
