// Package operator runs the operators that package operators describes.
package operator

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/kube"
)

type rule struct {
	operators.Rule
	pkg string
}

type runner struct {
	*reconcile.Env
	set   *operators.Set
	rules []rule
	lineages
}

// New returns the agent, which runs on each SNO.
func New(set *operators.Set) reconcile.Agent {
	var rules []rule
	for _, o := range set.Running() {
		for _, r := range o.Rules {
			if r.When.Kind == "" && o.Package != "" {
				r.When = operators.Trigger{APIVersion: api.CSV.APIVersion, Kind: api.CSV.Name}
			} else if r.When.Kind == "" {
				r.When = operators.Trigger{APIVersion: api.Node.APIVersion, Kind: api.Node.Name}
			}
			rules = append(rules, rule{r, o.Package})
		}
	}
	return reconcile.Agent{Name: "operators", Start: func(env *reconcile.Env) []reconcile.Controller {
		r := &runner{Env: env, set: set, rules: rules}
		return []reconcile.Controller{{Reconcile: r.apply, Watches: []reconcile.Watch{{Keys: r.triggered}}}}
	}}
}

// keyOf packs a rule's number and its trigger into one key.
func keyOf(index int, o *kube.Object) kube.Key {
	return kube.Key{Namespace: fmt.Sprintf("%d/%s", index, o.Namespace), Name: o.Name}
}

func (r *runner) triggered(c kube.Change, add func(kube.Key)) {
	if len(r.chains) > 0 && c.Writer != r.API.Identity && reconcile.NotStatus(c) {
		r.forget(c.Latest())
	}
	if c.New == nil {
		return
	}
	started := c.Kind.Is(api.CSV) && api.PhaseOf(c.New) == api.Succeeded
	for i := range r.rules {
		switch rule := &r.rules[i]; {
		case started && rule.pkg == api.PackageOf(c.New):
			if kind := r.API.Lookup(rule.When.APIVersion, rule.When.Kind); kind != nil {
				for _, o := range r.API.List(kind, "") {
					add(keyOf(i, o))
				}
			}
		case rule.When.Kind == c.Kind.Name && reconcile.NotStatus(c):
			add(keyOf(i, c.New))
		}
	}
}

// runs reports whether the rule's operator is running and, if the trigger is a CSV, owns it.
func (r *runner) runs(rule *rule, trigger *kube.Object) bool {
	csvs := []*kube.Object{trigger}
	if trigger.Kind != api.CSV.Name {
		csvs = r.API.List(api.CSV, "")
	}
	for _, csv := range csvs {
		if api.PackageOf(csv) == rule.pkg && api.PhaseOf(csv) == api.Succeeded {
			return true
		}
	}
	return rule.pkg == ""
}

func (r *runner) apply(key kube.Key) (time.Duration, error) {
	number, namespace, _ := strings.Cut(key.Namespace, "/")
	index, _ := strconv.Atoi(number) // keyOf wrote it
	rule := &r.rules[index]
	kind := r.API.Lookup(rule.When.APIVersion, rule.When.Kind)
	if kind == nil || r.stopped {
		return 0, nil
	}
	trigger := r.API.Get(kind, kube.Key{Namespace: namespace, Name: key.Name})
	if !trigger.Live() || !rule.When.Matches(trigger) || !rule.HoldsOn(r.API) || !r.runs(rule, trigger) {
		return 0, nil
	}
	if left := r.Wait(key, "rule", rule.After.D()); left > 0 {
		return left, nil
	}
	chain := r.chains[idOf(trigger)]
	for _, tree := range rule.Create {
		if err := r.create(rule, chain, r.expand(tree, trigger)); err != nil {
			return 0, err
		}
	}
	if rule.Status == nil {
		return 0, nil
	}
	patched, err := r.API.Patch(trigger, map[string]any{"status": r.expand(rule.Status, trigger)})
	if err == nil && api.StateOf(patched) != api.StateOf(trigger) {
		err = r.announce(patched)
	}
	return 0, err
}

// expand fills a rule's placeholders.
func (r *runner) expand(tree map[string]any, trigger *kube.Object) map[string]any {
	node := r.Cluster
	if nodes := r.API.List(api.Node, ""); len(nodes) > 0 {
		node = nodes[0].Name
	}
	named := kube.MapText(tree, func(text string) string { return strings.ReplaceAll(text, "${node}", node) })
	return kube.Expand(kube.Map(named), r.Cluster, trigger)
}

// create writes an object for a rule, whose trigger came of a chain of rules.
func (r *runner) create(by *rule, chain []*rule, tree map[string]any) error {
	o, err := kube.FromTree(tree)
	if err != nil {
		return err
	}
	var before *kube.Object
	if kind := r.API.Lookup(o.APIVersion, o.Kind); kind != nil {
		before = r.API.Get(kind, o.Key())
	} else if pkg, _ := r.set.Bringer(o.APIVersion, o.Kind); pkg != "" && pkg == by.pkg {
		return nil // the version that is installed does not have this kind of its own
	}
	if o, err = r.API.Apply(o); err != nil {
		return err
	}
	if before == nil || before.ResourceVersion != o.ResourceVersion {
		r.descend(by, chain, o, before == nil)
	}
	if tree["status"] == nil {
		return nil
	}
	return reconcile.Err(r.API.Patch(o, map[string]any{"status": tree["status"]}))
}

// announce lets a rule stand in for the controller of a policy kind, which reports through Events.
func (r *runner) announce(template *kube.Object) error {
	owner, owned := api.OwnerRef(template)
	if !owned || owner.Kind != api.Policy.Name {
		return nil
	}
	message := string(api.StateOf(template)) + "; set by an operator rule of the scenario"
	return reconcile.Err(r.API.Create(api.NewEvent(r.Stamp(), api.ComplianceEvent(r.API.Identity, r.API.Identity, owner, api.RefTo(template), message))))
}
