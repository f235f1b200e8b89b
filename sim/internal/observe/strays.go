package observe

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/api/tuned"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// byRealController marks a MachineConfig that a real cluster generated, and that came with a group's objects.
const byRealController = api.MachineConfigPrefix + "generated-by-controller-version"

// placed is an object that configures nodes, with the pools that take it.
type placed struct {
	*kube.Object
	pools []string
}

func place(o *kube.Object, pools ...*kube.Object) placed {
	p := placed{Object: o}
	for _, pool := range pools {
		p.pools = append(p.pools, pool.Name)
	}
	return p
}

// placements returns the user's objects that are meant for pools. One whose controller says that it has no pool is left out.
func placements(sno kube.Reader) (all []placed) {
	for _, config := range sno.List(api.MachineConfig, "") {
		if !machine.IsMade(config) && config.Annotations[byRealController] == "" && !strings.HasPrefix(config.Name, "rendered-") {
			all = append(all, place(config, machine.PoolsTaking(sno, config.Labels)...))
		}
	}
	for _, profile := range sno.List(tuned.PerformanceProfile, "") {
		if pool, _ := tuned.PoolFor(sno, profile); pool != nil {
			all = append(all, place(profile, pool))
		}
	}
	for _, config := range slices.Concat(sno.List(machine.KubeletConfig, ""), sno.List(machine.RuntimeConfig, "")) {
		if pools := machine.PoolsSelectedBy(sno, config); len(pools) > 0 {
			all = append(all, place(config, pools...))
		}
	}
	return all
}

// lookForStrays records what reaches no node.
func (o *Observer) lookForStrays(cluster string, sno kube.Reader) {
	nodes := machine.Nodes(sno)
	if len(nodes) == 0 {
		return
	}
	own := ""
	if pool := machine.PoolOf(sno, nodes[0]); pool != nil {
		own = pool.Name
	}
	all := placements(sno)
	reaching := slices.DeleteFunc(slices.Clone(all), func(p placed) bool { return !slices.Contains(p.pools, own) })
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, p := range all {
		if !slices.Contains(p.pools, own) && !p.isMeantSo(reaching, own) {
			id := objectID{kube.NewKind(p.APIVersion, p.Kind, "", false).ID, p.Key()}
			o.emit(cluster, &history.Stray{Object: history.RefOf(p.Object), Since: o.fleet[cluster].onSNO.look(id).edited, Pools: p.pools, Makes: p.makes(own)})
		}
	}
}

// isMeantSo reports whether the object is for nodes that may be added: the node's own pool has its twin. A profile's
// KubeletConfig is astray only if the profile itself is not.
func (p placed) isMeantSo(reaching []placed, own string) bool {
	if machine.IsMade(p.Object) {
		return !slices.ContainsFunc(reaching, func(other placed) bool { return history.RefOf(other.Object) == machine.OriginOf(p.Object) })
	}
	for _, pool := range p.pools {
		name := strings.ReplaceAll(p.Name, pool, own)
		if slices.ContainsFunc(reaching, func(other placed) bool { return other.Kind == p.Kind && (other.Name == name || p.doesAs(other)) }) {
			return true
		}
	}
	return false
}

// doesAs reports whether another object of its kind does the same for its own pool.
func (p placed) doesAs(other placed) bool {
	const selector = "machineConfigPoolSelector"
	return p.Kind == tuned.PerformanceProfile.Name || kube.SameTree(kube.Without(p.Spec.Map(), selector), kube.Without(other.Spec.Map(), selector))
}

func (p placed) makes(own string) []history.Ref {
	switch p.Kind {
	case api.MachineConfig.Name:
		return []history.Ref{history.RefOf(p.Object)}
	case tuned.PerformanceProfile.Name:
		return tuned.Makes(p.Object, own)
	}
	return []history.Ref{{Kind: api.MachineConfig.Name, Name: machine.GeneratedName(p.Kind, own)}}
}
