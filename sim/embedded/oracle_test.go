package embedded_test

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/agents/sno/configpolicy"
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/testkit/configcases"
)

const policyNamespace = "default"

// TestRealConfigPolicy gives generated cases to the real config-policy-controller on the real API server,
// and to the model on a fake cluster. It fails for each case in which they differ.
func TestRealConfigPolicy(t *testing.T) {
	binary := os.Getenv("SNOSIM_CONFIG_POLICY")
	if binary == "" {
		t.Skip("SNOSIM_CONFIG_POLICY is not set")
	}
	seed, count := numberIn(t, "SNOSIM_CONFIG_SEED", "1"), numberIn(t, "SNOSIM_CONFIG_CASES", "500")
	var cases []configcases.Case
	for i := range count {
		cases = append(cases, configcases.Generate(uint64(seed), i))
	}
	actual := realOutcomes(t, binary, cases)
	var verdicts, messages, histories, objects, compliant, restless int
	for _, c := range cases {
		want, got := *actual[c.Name], modelOutcome(t, c)
		if want.Restless() && got.Restless() { // where each was stopped is chance
			restless++
			continue
		}
		agrees := func(tally *int, same bool) bool {
			if same {
				*tally++
			}
			return same
		}
		agrees(&compliant, want.State == api.Compliant)
		same := []bool{
			agrees(&verdicts, want.State == got.State), agrees(&messages, want.Message() == got.Message()),
			agrees(&histories, slices.Equal(want.Messages, got.Messages)), agrees(&objects, maps.Equal(want.Objects, got.Objects)),
		}
		if slices.Contains(same, false) {
			t.Errorf("%s differs; verdict, message, history and objects agree: %v\n%s\nreal:\n%s\nmodel:\n%s\n%s", c.Name, same, c,
				strings.Join(want.Messages, "\n"), strings.Join(got.Messages, "\n"), gocmp.Diff(want.Objects, got.Objects))
		}
	}
	t.Logf("seed %d: of %d cases, %d never settle on either side. Of the others %d are Compliant; %d agree in verdict, %d in the last message, %d in all messages, %d in objects",
		seed, count, restless, compliant, verdicts, messages, histories, objects)
}

func numberIn(t *testing.T, variable, fallback string) int {
	t.Helper()
	number, err := strconv.Atoi(cmp.Or(os.Getenv(variable), fallback))
	if err != nil || number < 1 {
		t.Fatalf("%s must be a positive number", variable)
	}
	return number
}

// The comparison means nothing unless the generator repeats itself, and its objects are ones that a server takes.
func TestGeneratedCasesAreSound(t *testing.T) {
	states := map[api.State]int{}
	for i := range 100 {
		c := configcases.Generate(1, i)
		if again := configcases.Generate(1, i); c.String() != again.String() {
			t.Errorf("%s differs the second time", c.Name)
		}
		states[modelOutcome(t, c).State]++
	}
	if states[api.Compliant] < 25 || states[api.NonCompliant] < 25 {
		t.Errorf("the verdicts are lopsided: %v", states)
	}
}

// serviceNetwork tells a fake cluster the embedded server's range.
func serviceNetwork(t *testing.T) (*kube.Kind, *kube.Object) {
	t.Helper()
	return kube.NewKind("config.openshift.io/v1", "Network", "", false),
		testkit.Objects(t, "{apiVersion: config.openshift.io/v1, kind: Network, metadata: {name: cluster}, spec: {serviceNetwork: [10.0.0.0/24]}}")[0]
}

func createAll(c *kube.Client, objects []*kube.Object) error {
	for _, o := range objects {
		stored, err := c.Do(kube.Request{Verb: kube.Create, Object: o, Strict: true})
		if err == nil && o.Status != nil {
			_, err = c.SetStatus(stored, o.Status)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type unheard struct{ reconcile.World }

func (unheard) Log(reconcile.Note) {}

func modelOutcome(t *testing.T, c configcases.Case) configcases.Outcome {
	t.Helper()
	now := &clock.Stepped{}
	networks, network := serviceNetwork(t)
	cluster := fakecluster.New(kube.NewKinds(api.Builtin, api.SpokeCustom, []*kube.Kind{networks}, api.AllDefined(caseCRDs(t))), now)
	cluster.Seed(stock.Namespace(policyNamespace), network)
	loop := &reconcile.Loop{Grain: time.Second, Site: &reconcile.Site{Clock: now, Release: release.Table(release.Default), Timings: timing.NewTable(), World: unheard{}}}
	loop.Add(configpolicy.Agent, reconcile.Tuning{}, cluster.Client(configpolicy.Agent.Name), nil)
	cluster.OnChange = func(change kube.Change) { loop.Notify(change, false) }

	policy := c.Policy.OwnedBy(api.Policy.New(policyNamespace, "parent"))
	policy.Namespace, policy.OwnerReferences[0].UID = policyNamespace, "parent"
	if err := createAll(cluster.Client("test"), append(slices.Clone(c.Objects), policy)); err != nil {
		t.Fatalf("%v in\n%s", err, c)
	}
	for range 120 {
		loop.Step()
		loop.Step()
		now.Set(now.Now().Add(time.Second))
	}
	outcome := configcases.Outcome{State: api.StateOf(cluster.Get(api.ConfigurationPolicy, policy.Key())), Objects: map[string]string{}}
	for _, event := range cluster.List(api.Event, policyNamespace) {
		outcome.Messages = append(outcome.Messages, kube.As[api.EventFields](event.Rest).Message)
	}
	for _, kind := range configcases.Kinds(cluster) {
		for _, o := range cluster.List(kind, "") {
			if owner, id, content := configcases.Describe(o); owner == c.Name {
				outcome.Objects[id] = content
			}
		}
	}
	return outcome
}

func caseCRDs(t *testing.T) []*kube.Object { return testkit.Objects(t, configcases.Definitions) }
