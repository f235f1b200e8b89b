package sim

import (
	"context"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/testkit/fakeserver"
	"github.com/snosim/snosim/metrics"
)

// askHub makes a controller's first request.
func askHub(ctx context.Context, hub *rest.Config) error {
	_, err := discovery.NewDiscoveryClientForConfigOrDie(hub).RESTClient().Get().AbsPath("/api/v1/namespaces").DoRaw(ctx)
	return err
}

func TestAControllerInTheProcessIsRestartedByAFault(t *testing.T) {
	t.Parallel()
	var starts, running atomic.Int32
	options := Options{Embedded: fakeserver.Start, HubControllers: map[string]Controller{"talm": func(ctx context.Context, hub *rest.Config) error {
		starts.Add(1)
		running.Add(1)
		defer running.Add(-1)
		err := askHub(ctx, hub)
		<-ctx.Done()
		return err
	}}}
	var result *metrics.Result
	testkit.Paced(t, 135, func(speed string) string {
		// It takes the place of the command too. It is down for longer than a run may fall behind, so that a pause cannot skip the fault.
		scenario := loadText(t, "hub: embedded", "speed: "+speed, "deadline: 5m", "controllers: {talm: {command: [absent]}}",
			"faults: [{type: restart, agent: talm, at: 3s, for: 2m}]")
		starts.Store(0)
		var err error
		result, err = Run(t.Context(), scenario, options)
		testkit.Check(t, err)
		return result.Reason
	})
	if starts.Load() != 2 || running.Load() != 0 || result.Reason != "" {
		t.Errorf("%d starts, and %d still run: %s", starts.Load(), running.Load(), result.Reason)
	}
	if used := result.Load.Controllers; len(used) != 1 || used[0].Name != "talm" || used[0].Restarts != 1 || used[0].Requests == 0 {
		t.Errorf("got %+v", used)
	}
	for _, queue := range result.Queues {
		if queue.Controller == "talm" {
			t.Error("the built-in TALM ran too")
		}
	}
}

func TestAControllerInTheProcessThatEndsMakesTheRunInvalid(t *testing.T) {
	t.Parallel()
	for want, controller := range map[string]Controller{
		"the controller talm returned before it was stopped": askHub,
		"the controller talm panicked: out of ideas":         func(context.Context, *rest.Config) error { panic("out of ideas") },
		"the controller talm panicked: on the way out": func(ctx context.Context, hub *rest.Config) error {
			_ = askHub(ctx, hub)
			<-ctx.Done()
			panic("on the way out")
		},
	} {
		options := Options{Embedded: fakeserver.Start, HubControllers: map[string]Controller{"talm": controller}}
		result, err := Run(t.Context(), loadText(t, "hub: embedded", "speed: 200", "deadline: 1m"), options)
		testkit.Check(t, err)
		testkit.Contains(t, result.Verdict+": "+result.Reason, metrics.Invalid+": "+want)
	}
}
