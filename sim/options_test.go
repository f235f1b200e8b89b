package sim

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/testkit/fakeserver"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/scenarios"
)

// loadText loads testkit's scenario, changed by some lines.
func loadText(t testing.TB, lines ...string) *scenarios.Scenario {
	t.Helper()
	scenario, err := scenarios.LoadBytes([]byte(testkit.Scenario(lines...)), scenarios.Options{})
	testkit.Check(t, err)
	return scenario
}

func TestTheZeroOptionsRunOnTheFakeHub(t *testing.T) {
	t.Parallel()
	scenario, err := scenarios.Load("du-270", scenarios.Options{Clusters: 1})
	testkit.Check(t, err)
	out := t.TempDir()
	for _, options := range []Options{{}, {Out: out}} {
		result, err := Run(t.Context(), scenario, options)
		testkit.Check(t, err)
		if result.Verdict != metrics.Passed || result.Hub != "fake" {
			t.Errorf("%s on the %s hub", result.Verdict, result.Hub)
		}
	}
	testkit.Contains(t, testkit.Read(t, out, scenarioFile), "hub: fake\n")
	if hub := plan.Open(scenario.Plan).Hub; hub != plan.Embedded {
		t.Errorf("a run changed the loaded scenario's hub to %s", hub)
	}
}

func TestOptionsThatDoNotFitAreRefused(t *testing.T) {
	t.Parallel()
	idle := func(context.Context, *rest.Config) error { return nil }
	idleOnSpoke := func(context.Context, string, *rest.Config, *rest.Config) error { return nil }
	talm := Options{Embedded: fakeserver.Start, HubControllers: map[string]Controller{"talm": idle}}
	olm := map[string]SpokeController{"olm": idleOnSpoke}
	paced := loadText(t, "hub: embedded", "speed: 5")
	withSpoke := loadText(t, "hub: embedded", "speed: 5", "realSpokes: {clusters: sno00001}")
	noHub, err := scenarios.Load("du-270", scenarios.Options{Clusters: 1, Set: []string{"speed=5"}})
	testkit.Check(t, err)
	for _, c := range []struct {
		scenario *scenarios.Scenario
		options  Options
		want     string
	}{
		{nil, Options{}, "has not been loaded"},
		{&scenarios.Scenario{}, Options{}, "has not been loaded"},
		{paced, Options{}, "no embedded API server"},
		{noHub, Options{HubControllers: talm.HubControllers}, "no embedded API server"},
		{loadText(t), Options{Out: filepath.Join(t.TempDir(), "absent")}, "absent is not a folder"},
		{loadText(t, "speed: 5"), talm, "the fake hub has none"},
		{loadText(t, "hub: embedded"), talm, "needs a paced clock"},
		{paced, Options{HubControllers: map[string]Controller{"propagater": idle}}, `unknown controller "propagater"`},
		{paced, Options{HubControllers: map[string]Controller{"olm": idle}}, `unknown controller "olm"`},
		{paced, Options{HubControllers: map[string]Controller{"talm": nil}}, "talm is nil"},
		{withSpoke, Options{SpokeControllers: map[string]SpokeController{"talm": idleOnSpoke}}, `unknown controller "talm"`},
		{paced, Options{SpokeControllers: olm}, "is a real spoke"},
		{withSpoke, Options{SpokeControllers: olm, Only: []string{"sno00002"}}, "is a real spoke"},
	} {
		result, err := Run(t.Context(), c.scenario, c.options)
		testkit.Contains(t, fmt.Sprint(err), c.want)
		if !BadInput(err) || result != nil {
			t.Errorf("%q: got %v, %v", c.want, result, err)
		}
	}
}
