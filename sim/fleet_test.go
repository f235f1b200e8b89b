package sim

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/testkit/fakeserver"
)

func TestAnSNOIsWatchedWhileTheRunGoesOn(t *testing.T) {
	t.Parallel()
	policy := testkit.Folder(t, "p.yaml", testkit.Policy{Name: "p", Enforce: true, Objects: []string{testkit.ConfigMap("a", "1")}}.String())
	for name, lines := range map[string][]string{
		"sno00001":      {"speed: max"},
		"sno00002":      {"speed: 300"},
		"local-cluster": {"fleet: [{name: local-cluster, install: hub}]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var configMaps dynamic.ResourceInterface
			var heard []watch.EventType
			var reading sync.WaitGroup
			setup := func(ctx context.Context, fleet *Fleet) error {
				sno, err := fleet.SNO(name)
				testkit.Check(t, err)
				configMaps = sno.Resource(api.ConfigMap.Resource().WithVersion("v1")).Namespace("default")
				w, err := configMaps.Watch(ctx, metav1.ListOptions{FieldSelector: "metadata.name=a"})
				testkit.Check(t, err)
				reading.Go(func() {
					for event := range w.ResultChan() {
						heard = append(heard, event.Type)
						if _, err := sno.Resource(api.Event.Resource().WithVersion("v1")).List(ctx, metav1.ListOptions{}); err != nil {
							t.Error(err)
						}
					}
				})
				return nil
			}
			// A paced run that falls behind is invalid, and has still done its work.
			_, err := Run(t.Context(), loadText(t, append(lines, "policies: ["+policy+"]", "timings: {join: 5s, addOn: 2s}", "deadline: 24h")...), Options{Setup: setup})
			testkit.Check(t, err)
			reading.Wait()
			if !slices.Equal(heard, []watch.EventType{watch.Added}) {
				t.Errorf("the watch heard %v", heard)
			}
			_, err = configMaps.Get(t.Context(), "a", metav1.GetOptions{})
			testkit.Check(t, err)
		})
	}
}

func TestAWatchSeesEventsExpire(t *testing.T) {
	t.Parallel()
	policy := testkit.Folder(t, "p.yaml", testkit.Policy{Name: "p", Enforce: true, Objects: []string{testkit.ConfigMap("a", "1")}}.String())
	var events watch.Interface
	_, err := Run(t.Context(), loadText(t, "policies: ["+policy+"]", "load: {runFor: 2h}", "deadline: 3h"), Options{Setup: func(ctx context.Context, fleet *Fleet) error {
		sno, err := fleet.SNO("sno00001")
		testkit.Check(t, err)
		events, err = sno.Resource(api.Event.Resource().WithVersion("v1")).Watch(ctx, metav1.ListOptions{})
		return err
	}})
	testkit.Check(t, err)
	counts := map[watch.EventType]int{}
	for event := range events.ResultChan() {
		counts[event.Type]++
	}
	if counts[watch.Added] == 0 || counts[watch.Deleted] != counts[watch.Added] {
		t.Errorf("got %v", counts)
	}
}

func TestSetupHearsWhatTheFleetLacksAndEndsTheRun(t *testing.T) {
	t.Parallel()
	result, err := Run(t.Context(), loadText(t), Options{Only: []string{"sno00003", "sno00001"}, Setup: func(_ context.Context, fleet *Fleet) error {
		_, noSNO := fleet.SNO("sno00002")
		_, noHub := fleet.Hub()
		return errors.Join(fmt.Errorf("names %v", fleet.Names()), noSNO, noHub)
	}})
	testkit.Contains(t, fmt.Sprint(err), "names [sno00001 sno00003]", `no SNO "sno00002"`, "needs a paced clock and a real hub")
	if result != nil {
		t.Errorf("the run went on to be %s", result.Verdict)
	}
}

func TestSetupReachesTheHub(t *testing.T) {
	t.Parallel()
	enough := errors.New("enough")
	_, err := Run(t.Context(), loadText(t, "hub: embedded", "speed: 5"), Options{Embedded: fakeserver.Start, Setup: func(ctx context.Context, fleet *Fleet) error {
		hub, err := fleet.Hub()
		testkit.Check(t, err)
		testkit.Check(t, askHub(ctx, hub))
		return enough
	}})
	if !errors.Is(err, enough) {
		t.Errorf("got %v", err)
	}
}
