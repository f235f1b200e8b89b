package propagator

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/kube"
)

// setWatches follow a set's members, and all that decides which clusters the set is bound to.
func (p *propagator) setWatches() []reconcile.Watch {
	watches := []reconcile.Watch{reconcile.Self(api.PolicySet).Where(reconcile.NotStatus), {Kind: api.Policy, Keys: p.setsOf}}
	for _, kind := range binding.Kinds {
		if !kind.Is(api.PolicySet) {
			watches = append(watches, reconcile.Watch{Kind: kind, Keys: p.setsBeside})
		}
	}
	return watches
}

func (p *propagator) setsBeside(c kube.Change, add func(kube.Key)) {
	for _, set := range p.API.List(api.PolicySet, c.Latest().Namespace) {
		add(set.Key())
	}
}

func (p *propagator) setsOf(c kube.Change, add func(kube.Key)) {
	if policy := c.Latest(); !api.IsReplica(policy) {
		for _, set := range p.API.List(api.PolicySet, policy.Namespace) {
			if slices.Contains(kube.As[api.PolicySetSpec](set.Spec).Policies, policy.Name) {
				add(set.Key())
			}
		}
	}
}

// The remarks of a set's statusMessage, in their order.
const (
	remarkPending  = "Policies awaiting pending dependencies: "
	remarkDisabled = "Disabled policies: "
	remarkSilent   = "No status provided while awaiting policy status: "
	remarkDeleted  = "Deleted policies: "
)

func (p *propagator) syncSet(key kube.Key) error {
	set := p.API.Get(api.PolicySet, key)
	if !set.Live() {
		return nil
	}
	spec, clusters := kube.As[api.PolicySetSpec](set.Spec), map[string]bool{}
	for _, b := range binding.OfSet(p.API, key) {
		binding.Decided(p.API, b, func(cluster string) { clusters[cluster] = true })
	}
	remarks, overall, reported := map[string][]string{}, api.Compliant, false
	for _, name := range spec.Policies {
		remark := ""
		switch root := p.API.Get(api.Policy, kube.Key{Namespace: key.Namespace, Name: name}); {
		case root == nil:
			remark = remarkDeleted
		case kube.As[api.PolicySpec](root.Spec).Disabled:
			remark = remarkDisabled
		default:
			state := stateOver(root, clusters)
			remark = remarkOn(state)
			overall, reported = api.Worse(overall, state), true
		}
		remarks[remark] = append(remarks[remark], name)
	}
	var parts []string
	for _, remark := range [...]string{remarkPending, remarkDisabled, remarkSilent, remarkDeleted} {
		if names := remarks[remark]; names != nil {
			parts = append(parts, remark+strings.Join(names, ", "))
		}
	}
	if !reported || remarks[remarkSilent] != nil {
		overall = ""
	}
	return reconcile.Err(p.API.SetStatus(set, kube.Edit(set.Status, func(s *api.PolicySetStatus) {
		s.Compliant, s.StatusMessage = overall, cmp.Or(strings.Join(parts, "; "), "All policies are reporting status")
	})))
}

func remarkOn(state api.State) string {
	switch state {
	case api.Pending:
		return remarkPending
	case "":
		return remarkSilent
	}
	return ""
}

func stateOver(root *kube.Object, clusters map[string]bool) api.State {
	state, found := api.Compliant, false
	for _, entry := range api.RootStatusOf(root).Clusters {
		if clusters[entry.Cluster] {
			state, found = api.Worse(state, entry.Compliant), true
		}
	}
	if !found {
		return ""
	}
	return state
}
