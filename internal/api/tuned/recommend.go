package tuned

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// bootPrefix begins the name of the MachineConfig that has a pool's kernel arguments from TuneD.
const bootPrefix = "50-nto-"

// stockPriority is that of OpenShift's own profile for a control plane, which has no kernel arguments. The lowest wins.
const stockPriority = 30

// stockTuned recommends that profile. On a tie, the Tuned whose name comes first wins.
const stockTuned = "default"

type tunedSpec struct {
	Profiles  []tunedProfile   `json:"profile"`
	Recommend []recommendation `json:"recommend"`
}

type tunedProfile struct {
	Name string `json:"name"`
	Data string `json:"data"`
}

type recommendation struct {
	Profile      string            `json:"profile"`
	Priority     int64             `json:"priority"`
	ConfigLabels map[string]string `json:"machineConfigLabels,omitempty"`
	Match        []match           `json:"match,omitempty"`
}

func (r recommendation) isForNode(node *kube.Object) bool {
	return (r.Match != nil || r.ConfigLabels == nil) && matches(r.Match, node.Labels)
}

func (r recommendation) isForPool(pool *kube.Object) bool {
	return r.ConfigLabels != nil && pool != nil && machine.SelectorsOf(pool).Configs.Matches(labels.Set(r.ConfigLabels))
}

type match struct {
	Label string  `json:"label"`
	Value *string `json:"value"`
	Type  string  `json:"type"`
	Match []match `json:"match"`
}

// matches reports whether one of the rules holds, with those nested in it. An SNO here has no Pods to match.
func matches(rules []match, node labels.Set) bool {
	return len(rules) == 0 || slices.ContainsFunc(rules, func(m match) bool {
		return m.Type != "pod" && node.Has(m.Label) && (m.Value == nil || *m.Value == node[m.Label]) && matches(m.Match, node)
	})
}

// choice is the recommendation that wins on a node.
type choice struct {
	recommendation
	// by is nil if OpenShift's own wins.
	by *kube.Object
	// forPool: it won by its machineConfigLabels, and only then do its kernel arguments count.
	forPool bool
	// poolWanted: some recommendation names the node's pool, so its MachineConfig stays even if that one lost.
	poolWanted bool
}

func choose(tuneds []*kube.Object, node, pool *kube.Object) (won choice) {
	won.Priority = stockPriority + 1
	for _, tuned := range tuneds {
		for _, r := range kube.As[tunedSpec](tuned.Spec).Recommend {
			byNode, byPool := r.isForNode(node), r.isForPool(pool)
			behindStock := r.Priority == stockPriority && tuned.Name > stockTuned
			won.poolWanted = won.poolWanted || byPool
			if (byNode || byPool) && r.Priority < won.Priority && !behindStock {
				won.recommendation, won.by, won.forPool = r, tuned, !byNode
			}
		}
	}
	return won
}

// MatchesByNode reports whether the object is a Tuned whose effect may depend on a Node's own labels.
func MatchesByNode(o *kube.Object) bool {
	return Tuned.Describes(o.APIVersion, o.Kind) &&
		slices.ContainsFunc(kube.As[tunedSpec](o.Spec).Recommend, func(r recommendation) bool { return r.Match != nil })
}

func liveTuneds(cluster kube.Reader) []*kube.Object {
	return slices.DeleteFunc(cluster.List(Tuned, Namespace), (*kube.Object).Deleting)
}

// tuneNodes adds the writes that follow from the Tuneds as they are now.
func (w *Work) tuneNodes(cluster kube.Reader, now clock.Time) {
	tuneds := liveTuneds(cluster)
	for _, node := range machine.Nodes(cluster) {
		pool := machine.PoolOf(cluster, node)
		won := choose(tuneds, node, pool)
		var held *kube.Object
		if pool != nil {
			held = cluster.Get(api.MachineConfig, kube.Key{Name: bootPrefix + pool.Name})
		}
		if !won.poolWanted {
			w.Tuned.Withdraw(held)
		}
		if won.by == nil {
			w.Tuned.Withdraw(cluster.Get(Profile, kube.Key{Namespace: Namespace, Name: node.Name}))
			continue
		}
		outcome := won.outcome(tuneds, node, pool)
		w.Assumed = append(w.Assumed, outcome.assumed...)
		if won.forPool && outcome.missing == "" && (held != nil || len(outcome.arguments) > 0) {
			w.Tuned.Ensure(cluster, api.MachineConfig, outcome.config)
		}
		w.report(cluster, node, won, outcome, now)
	}
}

// outcome returns what TuneD makes of the choice.
func (c choice) outcome(tuneds []*kube.Object, node, pool *kube.Object) *tuning {
	name := ""
	if c.forPool {
		name = bootPrefix + pool.Name
	}
	words := []string{name, c.by.Name, c.Profile, labels.Set(c.ConfigLabels).String(), node.Labels["kubernetes.io/arch"]}
	for _, tuned := range tuneds {
		words = append(words, tuned.Namespace, tuned.Name, kube.Digest(tuned.Spec), tuned.Annotations[machine.MadeFrom])
	}
	return machine.Shared(c.by.Spec, strings.Join(words, "\n"), func() *tuning {
		t := load(tuneds, c.by, c.Profile, isARM(node))
		t.config = machine.Made(machine.Content{KernelArguments: t.arguments}.Config(name, c.ConfigLabels), t.shares...)
		return t
	})
}

type nodeStatus struct {
	Profile    string         `json:"tunedProfile"`
	Conditions api.Conditions `json:"conditions,omitempty"`
}

// report keeps the node's Profile.
func (w *Work) report(cluster kube.Reader, node *kube.Object, won choice, outcome *tuning, now clock.Time) {
	spec := kube.OfTree(map[string]any{"config": map[string]any{"tunedProfile": won.Profile}})
	wanted := machine.MadeOf(Profile.New(Namespace, node.Name).WithSpec(spec), cmp.Or(outcome.missedBy, won.by))
	before := len(w.Tuned)
	w.Tuned.Ensure(cluster, Profile, wanted)
	if len(w.Tuned) > before {
		return // the status follows once that is stored
	}
	held := cluster.Get(Profile, wanted.Key())
	w.Prompt.Report(held, kube.Edit(held.Status, func(s *nodeStatus) {
		s.Profile = won.Profile
		if outcome.missing == "" {
			s.Conditions = s.Conditions.
				Set(now, "Applied", api.True, "AsExpected", "TuneD profile applied.").
				Set(now, machine.Degraded, api.False, "AsExpected", "")
			return
		}
		s.Conditions = s.Conditions.
			Set(now, "Applied", api.False, "Failed", "").
			Set(now, machine.Degraded, api.True, "TunedError", "Cannot find profile '"+outcome.missing+"'")
	}))
}

// Makes returns the MachineConfigs that a PerformanceProfile would give a pool.
func Makes(profile *kube.Object, pool string) []history.Ref {
	return []history.Ref{{Kind: api.MachineConfig.Name, Name: configPrefix + profile.Name}, {Kind: api.MachineConfig.Name, Name: bootPrefix + pool}}
}
