package sim

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/remote"
)

// everySite returns a site for each release, alone and with each defect.
func everySite() map[string]*reconcile.Site {
	sites := map[string]*reconcile.Site{}
	for name := range release.Releases {
		sites[name] = &reconcile.Site{Clock: &clock.Stepped{}, Release: release.Table(name)}
		for defect := range release.Defects {
			sites[name+" "+defect] = &reconcile.Site{Clock: &clock.Stepped{}, Release: release.Table(name, defect)}
		}
	}
	return sites
}

func wantScopes(t *testing.T, label string, scopes []remote.Scope, want ...string) {
	t.Helper()
	var got []string
	for _, s := range scopes {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s/%s %s", s.Kind.Name, s.Namespace, s.Name, s.Labels)))
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Errorf("%s: the scopes are %q, want %q", label, got, want)
	}
}

func agentWatching(watches ...reconcile.Watch) reconcile.Agent {
	return reconcile.Agent{Start: func(*reconcile.Env) []reconcile.Controller { return []reconcile.Controller{{}, {Watches: watches}} }}
}

func TestAnSNOWatchesOnlyItsOwnObjectsOnTheHub(t *testing.T) {
	t.Parallel()
	agents := snoAgents(operators.NewSet(nil))
	for name, site := range everySite() {
		onHub := watchedBy(site, agents...).onHub
		if !onHub.has(rare) {
			t.Errorf("%s: no agent watches %s", name, rare.Name)
		}
		wantScopes(t, name, snoScopes(onHub.without(rare), "sno1"),
			"ManagedCluster /sno1", "ManagedClusterAction sno1/", "ManagedClusterAddOn sno1/", "ManagedClusterView sno1/", "Policy sno1/", "Secret sno1/")
	}
}

func TestTheHubsCacheFollowsCustomKindsAndFourOthers(t *testing.T) {
	t.Parallel()
	served := kube.NewKinds(api.Builtin, []*kube.Kind{api.Policy, api.DataImage})
	for name, site := range everySite() {
		named := watchedBy(site, hubAgents...).own
		wantScopes(t, name, hubScopes(served, named, false), "ConfigMap /", "DataImage /", "Lease /", "Namespace /", "Policy /", "Secret /")
		wantScopes(t, name+", external", hubScopes(served, named, true),
			"ConfigMap / "+api.RunLabel, "DataImage /", "Lease /", "Namespace /", "Policy /", "Secret / "+api.RunLabel)
	}
}

func TestOnlyRegistrationHearsOfLeasesAndNobodyOfEvents(t *testing.T) {
	t.Parallel()
	for name, site := range everySite() {
		for _, agent := range hubAgents {
			loop := hubLoop{watches: watchedBy(site, agent).own}
			got := []bool{loop.hears(api.Lease), loop.hears(api.Event), loop.hears(api.ConfigMap)}
			if !slices.Equal(got, []bool{agent.Name == "registration", false, true}) {
				t.Errorf("%s: whether %s hears of Leases, Events and ConfigMaps: %v", name, agent.Name, got)
			}
		}
	}
}

func TestANewWatchNeedsNoOtherEdit(t *testing.T) {
	t.Parallel()
	onSNO := watchedBy(nil,
		agentWatching(reconcile.Self(api.Secret).Hub(), reconcile.Self(api.Node), reconcile.Watch{}),
		agentWatching(reconcile.Self(api.Secret).Hub(), reconcile.Self(api.Namespace).Hub()))
	wantScopes(t, "an SNO", snoScopes(onSNO.onHub, "sno1"), "Namespace /sno1", "Secret sno1/")

	onHub := watchedBy(nil, agentWatching(reconcile.Self(api.Event), reconcile.Self(api.Namespace), reconcile.Watch{}))
	wantScopes(t, "the hub", hubScopes(nil, onHub.own, true), "ConfigMap / "+api.RunLabel, "Event / "+api.RunLabel, "Namespace /")
	if loop := (hubLoop{watches: onHub.own}); !loop.hears(api.Event) || loop.hears(api.Lease) {
		t.Error("it should hear of the Events that it names, and of no Lease")
	}
}

func TestAChangeGoesToTheSNOThatOwnsTheObject(t *testing.T) {
	t.Parallel()
	for _, c := range []kube.Change{
		{Kind: api.ManagedCluster, New: api.ManagedCluster.New("", "sno1")},
		{Kind: api.Policy, Old: api.Policy.New("sno1", "sno2")},
	} {
		if got := snoOf(c); got != "sno1" {
			t.Errorf("%s %s goes to %q", c.Kind.Name, c.Latest().Key(), got)
		}
	}
}

func TestACutOffSNOKeepsWhatItWatchedAsItWas(t *testing.T) {
	t.Parallel()
	store := kube.NewStore(kube.NewKinds(api.HubCustom))
	add := func(kind *kube.Kind, namespace, name string) {
		store.Apply(kube.Change{Kind: kind, New: kind.New(namespace, name)})
	}
	add(api.ManagedCluster, "", "sno1")
	add(api.Policy, "sno1", "early")
	view := &hubView{Cluster: readOnlyHub{Store: store}, cluster: "sno1", kinds: kindSet{api.ManagedCluster, api.Policy}}
	view.cut(true)
	add(api.Policy, "sno1", "late")
	view.cut(true)
	if policies := view.List(api.Policy, "sno1"); len(policies) != 1 || view.Get(api.ManagedCluster, kube.Key{Name: "sno1"}) == nil {
		t.Errorf("while cut off it should see its ManagedCluster and one policy; it sees %d policies", len(policies))
	}
	view.cut(false)
	if policies := view.List(api.Policy, "sno1"); len(policies) != 2 {
		t.Errorf("afterwards it sees %d policies", len(policies))
	}
}

type readOnlyHub struct{ *kube.Store }

func (readOnlyHub) Handle(kube.Request) (kube.Response, error) { panic("the hub was written to") }
