package sim

import (
	"testing"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

func TestAnAgentsEventDoesNotOutrankARealControllersLaterOne(t *testing.T) {
	t.Parallel()
	fields := api.EventFields{InvolvedObject: api.Ref{Namespace: "sno1", Name: "ztp.p"}, Message: "Pending"}
	var stored *kube.Object
	handler := withWallClockEvents(func(r kube.Request) (kube.Response, error) {
		stored = r.Object
		return kube.Response{}, nil
	})
	_, err := handler(kube.Request{Verb: kube.Create, Kind: api.Event, Object: api.NewEvent(clock.Of(time.Now().Add(time.Hour)), fields)})
	testkit.Check(t, err)
	later := api.NewEvent(clock.Of(time.Now().Add(time.Minute)), fields)
	if stored.Name >= later.Name || kube.As[api.EventFields](stored.Rest).Message != "Pending" {
		t.Errorf("%s does not come before %s", stored.JSON(), later.Name)
	}
}
