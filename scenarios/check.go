package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/input/expect"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// check fills in defaults, and notes what is wrong that needs no other file to tell.
func (l *loader) check() {
	for _, field := range [...]string{"apiVersion", "kind", "name", "fleet"} {
		if n := l.document.Get(field); n.IsNull() || n.IsList() && len(n.Items) == 0 || n.IsScalar() && n.Value == "" {
			l.problems.Add(l.at(field), field+" is required", "snosim init writes a scenario to start from")
		}
	}
	if l.APIVersion != "" && !strings.EqualFold(l.APIVersion, plan.APIVersion) {
		l.problems.Add(l.at("apiVersion"), fmt.Sprintf("apiVersion %q is not one that this snosim reads", l.APIVersion), "it reads "+plan.APIVersion)
	}
	l.APIVersion, l.Kind, l.Extends = plan.APIVersion, "Scenario", ""
	l.HubByDefault = l.Hub == ""
	l.Seed, l.Release, l.Hub = cmp.Or(l.Seed, new(int64(1))), cmp.Or(l.Release, release.Default), cmp.Or(l.Hub, plan.Embedded)
	var defects []string
	for _, defect := range slices.DeleteFunc(l.Defects, func(d plan.Defect) bool { return d == "" }) {
		defects = append(defects, string(defect))
	}
	if l.Behaviour = release.Table(string(l.Release), defects...); l.PolicyWebhook != nil {
		l.Behaviour.PolicyWebhook = *l.PolicyWebhook
	}
	if l.Arrival.Batch < 0 || (l.Arrival.Batch > 0) != (l.Arrival.Every > 0) && l.document.Get("arrival", "every").IsNull() != l.document.Get("arrival", "batch").IsNull() {
		l.problems.Add(l.at("arrival"), "arrival needs a positive batch and an interval", "as in {batch: 100, every: 30m}")
	}
	l.checkTimings()
	l.checkOperators()
	l.checkControllers()
	l.checkFootprint()
	l.checkExpectations()
}

func (l *loader) checkTimings() {
	l.Table = timing.NewTable()
	for _, hop := range plan.Hop("").Values() {
		if given, ok := l.Timings[plan.Hop(hop)]; ok {
			distribution, err := given.Distribution()
			if l.Table[timing.Hop(hop)] = distribution; err != nil {
				l.problems.Add(cmp.Or(given.At, l.at("timings")), "timings."+hop+": "+err.Error(), "")
			}
		}
	}
}

func (l *loader) checkOperators() {
	before := len(l.problems)
	for _, operator := range l.Operators {
		l.checkFacts(operator)
		for _, kind := range operator.Kinds {
			if kind.Kind == "" || !strings.Contains(kube.GroupOf(kind.APIVersion), ".") {
				l.problems.Add(operator.At, "each of an operator's kinds needs a kind and an apiVersion with a group", "as in example.com/v1")
			}
		}
		for _, rule := range operator.Rules {
			if (rule.When.Kind == "") != (rule.When.APIVersion == "") || rule.Status != nil && rule.When.Kind == "" {
				l.problems.Add(rule.At, "when needs apiVersion and kind", "")
			}
			if rule.Status == nil && rule.Create == nil {
				l.problems.Add(rule.At, "the rule does nothing", "give it status or create")
			}
			for _, object := range rule.Create {
				l.checkObject(rule.At, object)
			}
		}
	}
	if l.Rules = operators.NewSet(nil); len(l.problems) == before {
		l.Rules = operators.NewSet(l.Operators)
	}
}

func (l *loader) checkObject(at yamlfile.Position, object map[string]any) {
	if o, err := kube.FromTree(object); err != nil {
		l.problems.Take(at, err)
	} else if o.APIVersion == "" || o.Kind == "" || o.Name == "" {
		l.problems.Add(at, "an object needs apiVersion, kind and metadata.name", "")
	}
}

func (l *loader) checkControllers() {
	paced := func(at yamlfile.Position, what string) {
		if l.Speed == 0 || l.Hub == plan.Fake {
			l.problems.Add(at, what+" needs a paced clock and a real hub", "set speed to a number, such as 10, and hub to embedded or external")
		}
	}
	check := func(controllers map[string]plan.Controller, known []string) {
		for _, name := range kube.Keys(controllers) {
			c := controllers[name]
			if !slices.Contains(known, name) {
				l.problems.Add(c.At, fmt.Sprintf("unknown controller %q", name), yamlfile.Suggest(name, known))
			}
			if c.Workers < 0 || c.Command == nil && (c.Env != nil || c.Ready != "") || c.Command != nil && (len(c.Command) == 0 || c.Command[0] == "") {
				l.problems.Add(c.At, "workers must be positive, and env and ready need a command", "")
			}
			if c.Command != nil {
				paced(c.At, "a controller's command")
			}
		}
	}
	check(l.Controllers, plan.HubAgents)
	if l.RealSpokes != nil {
		check(l.RealSpokes.Controllers, plan.SNOAgents)
		paced(l.RealSpokes.At, "realSpokes")
	}
	if l.Hub == plan.External {
		paced(l.at("hub"), "an external hub")
	}
	if l.Load.QPS < 0 {
		l.problems.Add(l.at("load", "qps"), "load.qps must be positive", "")
	}
}

func (l *loader) checkExpectations() {
	for _, e := range l.Expect {
		if e.Text == "" {
			l.problems.Add(cmp.Or(e.At, l.at("expect")), "an expectation is one line of text", "quote it if it holds a colon or starts with !")
		} else if err := expect.Check(e.Text); err != nil {
			l.problems.Add(e.At, fmt.Sprintf("expect %.120q: %v", e.Text, err), "")
		}
		l.Expectations = append(l.Expectations, e.Text)
	}
	if l.Expectations == nil {
		l.Expectations = expect.Default
	}
}

func (l *loader) checkFault(f *plan.Fault, written *yamlfile.Node) {
	info, known := plan.FaultTypes[string(f.Type)]
	if !known {
		if written.Get("type").IsNull() {
			l.problems.Add(f.At, "a fault needs a type", "snosim list shows them")
		}
		return
	}
	for _, field := range plan.FaultFields() {
		if given := written.Get(field); given == nil && slices.Contains(info.Needs, field) {
			l.problems.Add(f.At, fmt.Sprintf("a %s fault needs %s", f.Type, field), "")
		} else if given != nil && !slices.Contains(info.Needs, field) && !slices.Contains(info.May, field) {
			l.problems.Add(given.Position, fmt.Sprintf("%s means nothing to a %s fault", field, f.Type), "")
		}
	}
	if agents := slices.Concat(plan.HubAgents, plan.SNOAgents); f.Agent != "" && !slices.Contains(agents, f.Agent) {
		l.problems.Add(written.Get("agent").Position, fmt.Sprintf("unknown agent %q", f.Agent), yamlfile.Suggest(f.Agent, agents))
	}
	if kinds := l.kindNames(); f.Kind != "" && !slices.Contains(kinds, f.Kind) {
		l.problems.Add(written.Get("kind").Position, fmt.Sprintf("unknown kind %q", f.Kind), yamlfile.Suggest(f.Kind, kinds))
	}
	if f.HubWide() && (f.Clusters != nil || f.Phase != "") {
		l.problems.Add(f.At, "this fault strikes the whole hub, so it takes neither clusters nor phase", "")
	}
	if f.Times < 0 {
		l.problems.Add(f.At, "times must be positive", "")
	}
}
