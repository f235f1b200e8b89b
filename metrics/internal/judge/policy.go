package judge

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// Policy is one policy on one cluster.
type Policy struct {
	Name                  string
	Bound, WasBound       bool
	States                [history.Hops]api.State
	Present               [history.Hops]bool
	Changed               [history.Hops]history.Time
	BoundAt, ReplicatedAt history.Time
	// Relapses counts the times that its templates stopped being Compliant.
	Relapses int
	// MetAt is when they last came to be Compliant; zero if they never did.
	MetAt history.Time
	// Input is the last change to something that its hub templates read, or nil.
	Input *history.Behind
	// Probe is empty if the closing look passed the policy over.
	Probe *history.Probe
	// Behind is nil unless a change, the first of which came at RevisedAt, is on its way.
	Behind    *history.Behind
	RevisedAt history.Time
	// Drifts are its templates that say Compliant, and are not met.
	Drifts []*history.Drift
}

var noProbe = &history.Probe{}

// Compliant reports whether every hop says so. A policy may have no template that snosim follows.
func (p *Policy) Compliant() bool {
	for hop, state := range p.States {
		if state != api.Compliant && (history.Hop(hop) != history.AtTemplate || p.Present[hop]) {
			return false
		}
	}
	return true
}

// Policy returns a policy by name, or nil.
func (c *Cluster) Policy(name string) *Policy {
	if c.places != nil {
		if i, known := c.places[name]; known && i < len(c.Policies) { // an earlier copy of the cluster has fewer
			return c.Policies[i]
		}
		return nil
	}
	if i := slices.IndexFunc(c.Policies, func(p *Policy) bool { return p.Name == name }); i >= 0 {
		return c.Policies[i]
	}
	return nil
}

// policy adds the policy if it is new.
func (c *Cluster) policy(name string) *Policy {
	p := c.Policy(name)
	if p == nil {
		p = &Policy{Name: name, Probe: noProbe}
		c.Policies = append(c.Policies, p)
		c.placePolicies()
	}
	return p
}

// manyPolicies is from how many on a map finds one faster than a search.
const manyPolicies = 32

func (c *Cluster) placePolicies() {
	if len(c.Policies) == manyPolicies {
		c.places = map[string]int{}
	}
	for i := len(c.places); c.places != nil && i < len(c.Policies); i++ {
		c.places[c.Policies[i].Name] = i
	}
}

func (c *Cluster) addCompliance(r *history.Compliance) {
	p, hop := c.policy(r.Policy), r.Hop
	if hop < 0 || hop >= history.Hops {
		return
	}
	if hop == history.AtReplica && !p.Present[hop] {
		p.ReplicatedAt = r.T
	}
	p.Present[hop] = r.State != history.Gone
	var state api.State
	if p.Present[hop] {
		state = api.State(r.State)
	}
	if state == p.States[hop] {
		return
	}
	if hop == history.AtTemplate && p.States[hop] == api.Compliant && p.Present[hop] {
		p.Relapses++
	}
	if hop == history.AtTemplate && state == api.Compliant {
		p.MetAt = max(1, r.T)
	}
	if hop == history.AtTemplate && r.ObjectChanged > 0 {
		c.sample(p.Name, hop, r.ObjectChanged, r.T)
	} else if hop > history.AtTemplate && state != "" && p.States[hop-1] == state {
		c.sample(p.Name, hop, p.Changed[hop-1], r.T)
	}
	p.States[hop], p.Changed[hop] = state, max(1, r.T)
}

// InTurn returns the user's policies that are bound to the cluster, in the order in which TALM takes them.
func (c *Cluster) InTurn() []*Policy {
	bound := slices.DeleteFunc(slices.Clone(c.Policies), func(p *Policy) bool {
		return !p.Bound || c.run.Roots[p.Name] == nil || c.run.IsCopy(p.Name)
	})
	slices.SortFunc(bound, func(a, b *Policy) int { return c.run.CompareTurns(a.Name, b.Name) })
	return bound
}

// CompareTurns orders policies by wave, then by name. Those that need no CGU come first.
func (run *Run) CompareTurns(a, b string) int {
	wave := func(name string) int {
		number, err := strconv.Atoi(run.Defined[name].Wave)
		if err != nil || run.Defined[name].Enforced {
			return math.MinInt
		}
		return number
	}
	return cmp.Or(cmp.Compare(wave(a), wave(b)), strings.Compare(api.RootOf(a).Name, api.RootOf(b).Name), strings.Compare(a, b))
}

// Wanting returns a policy's name for each object template on the cluster that is about the object.
func (c *Cluster) Wanting(object history.Ref) (names []string) {
	for _, p := range c.InTurn() {
		for _, wanted := range c.run.Roots[p.Name].Objects {
			samePlace := wanted.Namespace == object.Namespace || wanted.Namespace == "" || wanted.Namespace == api.Unresolved || object.Namespace == ""
			if wanted.Kind == object.Kind && wanted.Name == object.Name && samePlace {
				names = append(names, p.Name)
			}
		}
	}
	return names
}

// Original returns the policy that an enforce copy stands for, or the policy itself.
func (c *Cluster) Original(name string) string {
	if !c.run.IsCopy(name) {
		return name
	}
	for _, p := range c.Policies {
		if api.RootOf(p.Name).Name == c.run.Defined[name].CopyOf {
			return p.Name
		}
	}
	return name
}
