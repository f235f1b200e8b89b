package fault

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

// effects returns all that the faults do now, a line for each place, or agent there, that is not well.
// Two agents stand for each place's: the garbage collector, which runs on both, and one other.
// The rest are listed only where they fare unlike both.
func (b *bench) effects() (lines []string) {
	add := func(subject string, symptoms []string) {
		if symptoms != nil {
			lines = append(lines, subject+": "+strings.Join(symptoms, ", "))
		}
	}
	for _, place := range []string{Hub, one, two, foreign} {
		name, agent, all := cmp.Or(place, "hub"), "olm", plan.SNOAgents
		if place == Hub {
			agent, all = "talm", plan.HubAgents
		}
		first, second := b.agentSymptoms(place, agent), b.agentSymptoms(place, "garbage-collector")
		add(name, b.worldSymptoms(place))
		add(name+" "+agent, first)
		add(name+" gc", second)
		for _, other := range all {
			if symptoms := b.agentSymptoms(place, other); !slices.Equal(symptoms, first) && !slices.Equal(symptoms, second) {
				add(name+" "+other, symptoms)
			}
		}
	}
	return lines
}

func (b *bench) worldSymptoms(place string) (symptoms []string) {
	for _, trouble := range plan.Troubles {
		if b.Has(trouble, place) {
			symptoms = append(symptoms, string(trouble))
		}
	}
	if skew := b.Skew(place); skew != 0 {
		symptoms = append(symptoms, fmt.Sprint("skew ", skew))
	}
	return symptoms
}

func (b *bench) agentSymptoms(place, agent string) (symptoms []string) {
	note := func(present bool, symptom string) {
		if present {
			symptoms = append(symptoms, symptom)
		}
	}
	health, _ := b.Health(place, agent)
	note(health.Down, "down")
	note(health.Deaf, "deaf")
	note(health.DeafToHub, "deaf to hub")
	note(health.Late != 0, fmt.Sprint("late ", health.Late))
	note(health.Troubles != 0, "looks again")
	note(place != Hub && !b.passes(place, false, write(agent)), "no own API")
	note(!b.passes(place, true, write(agent)), "no hub")
	note(b.errorFor(place, write(agent)) != nil, "writes fail")
	return symptoms
}

var effectsOf = map[string][]string{
	"install-failed, clusters: sno00001":    {"sno00001: install-failed"},
	"install-hung":                          {"sno00001: install-hung", "sno00002: install-hung"},
	"bmc-error, clusters: sno00002":         {"sno00002: bmc-error"},
	"catalog-dead, clusters: sno00001":      {"sno00001: catalog-dead", "sno00001 olm: looks again"},
	"installplan-stuck, clusters: sno00001": {"sno00001: installplan-stuck", "sno00001 olm: looks again"},
	"upgrade-failed, clusters: sno00001":    {"sno00001: upgrade-failed", "sno00001 cluster-version: looks again"},
	"precache-failed, clusters: sno00002":   {"sno00002: precache-failed"},

	"power-loss, clusters: sno00001": {"sno00001 olm: down, no own API, no hub", "sno00001 gc: down, no own API, no hub"},
	"power-loss, clusters: sno00003": nil,
	"partition, clusters: sno00002":  {"sno00002 olm: deaf to hub, no hub", "sno00002 gc: deaf to hub, no hub"},
	"hub-outage": {
		"hub talm: down, no hub", "hub gc: down, no hub",
		"sno00001 olm: deaf to hub, no hub", "sno00001 gc: deaf to hub, no hub",
		"sno00002 olm: deaf to hub, no hub", "sno00002 gc: deaf to hub, no hub",
		"sno00003 olm: deaf to hub, no hub", "sno00003 gc: deaf to hub, no hub",
	},

	"clock-skew, delay: 7m, clusters: sno00001":              {"sno00001: skew -7m0s"},
	"clock-skew, delay: 7m, clusters: sno00001, ahead: true": {"sno00001: skew 7m0s"},

	"restart, agent: talm":                                  {"hub talm: down, no hub"},
	"restart, agent: placement":                             {"hub placement: down, no hub"},
	"restart, agent: olm":                                   {"sno00001 olm: down, no own API, no hub", "sno00002 olm: down, no own API, no hub"},
	"restart, agent: garbage-collector":                     {"hub gc: down, no hub"},
	"restart, agent: garbage-collector, clusters: sno00002": {"sno00002 gc: down, no own API, no hub"},

	"watch-late, agent: talm, delay: 30s":                   {"hub talm: late 30s"},
	"watch-late, agent: olm, delay: 1m, clusters: sno00001": {"sno00001 olm: late 1m0s"},
	"watch-lost, agent: talm":                               {"hub talm: deaf"},
	"watch-lost, agent: olm, clusters: sno00001":            {"sno00001 olm: deaf"},

	"write-error, clusters: sno00001":                      {"sno00001 olm: writes fail", "sno00001 gc: writes fail"},
	"write-error, agent: garbage-collector":                {"hub gc: writes fail", "sno00001 gc: writes fail", "sno00002 gc: writes fail"},
	"write-error, agent: garbage-collector, clusters: all": {"sno00001 gc: writes fail", "sno00002 gc: writes fail"},
}

func TestWhatEachFaultDoesAndToWhom(t *testing.T) {
	t.Parallel()
	for fault, want := range effectsOf {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			b := inject(t, "{at: 10m, for: 5m, type: "+fault+"}")
			if got := b.at(10*time.Minute - 1).effects(); got != nil {
				t.Errorf("before it begins: %q", got)
			}
			if diff := gocmp.Diff(want, b.at(10*time.Minute).effects()); diff != "" {
				t.Errorf("while it lasts (-want +got):\n%s", diff)
			}
			if got := b.at(15 * time.Minute).effects(); got != nil {
				t.Errorf("once it has ended: %q", got)
			}
		})
	}
}

func TestEveryFaultHasItsEffectsStated(t *testing.T) {
	t.Parallel()
	stated := map[string]bool{}
	for fault, effects := range effectsOf {
		name, _, _ := strings.Cut(fault, ",")
		stated[name] = stated[name] || effects != nil
	}
	for _, name := range kube.Keys(plan.FaultTypes) {
		if !stated[name] {
			t.Errorf("effectsOf has no row in which %s does something", name)
		}
	}
}

func TestEveryTroubleIsAFault(t *testing.T) {
	t.Parallel()
	for _, trouble := range plan.Troubles {
		if !inject(t, "{type: "+string(trouble)+"}").Has(trouble, one) {
			t.Errorf("%s does not reach the World", trouble)
		}
	}
}

func TestFaultsAtOnceAddUp(t *testing.T) {
	t.Parallel()
	b := inject(t, `{type: watch-late, agent: talm, delay: 2m}, {type: watch-late, agent: talm, delay: 1m},
    {type: watch-lost, agent: talm}, {type: watch-lost, agent: hive}, {type: restart, agent: talm}, {type: restart, agent: hive},
    {type: install-hung, clusters: sno00001}, {type: clock-skew, delay: 1m, clusters: sno00001}, {type: bmc-error, clusters: sno00001}`)
	want := []string{"hub talm: down, deaf, late 2m0s, no hub", "hub hive: down, deaf, no hub", "sno00001: install-hung, bmc-error, skew -1m0s"}
	if got := b.effects(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
