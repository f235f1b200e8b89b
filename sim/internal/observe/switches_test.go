package observe

import (
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

func TestSwitchingAClusterOffIsRecordedOnceItHasJoined(t *testing.T) {
	r := newRig(t)
	flip := func(fields ...string) []*history.SwitchedOff {
		for _, on := range []string{"true", "false"} {
			r.hub.put(api.ManagedCluster, "sno1", append(fields, "spec: {hubAcceptsClient: "+on+"}")...)
			r.hub.put(api.KlusterletAddonConfig, "sno1/sno1", "spec: {policyController: {enabled: "+on+"}}")
		}
		return only[*history.SwitchedOff](r)
	}
	same(t, 0, len(flip()))
	same(t, []*history.SwitchedOff{
		{Seen: r.now("sno1"), Object: ref(api.ManagedCluster, "sno1"), Field: "spec.hubAcceptsClient"},
		{Seen: r.now("sno1"), Object: ref(api.KlusterletAddonConfig, "sno1/sno1"), Field: "spec.policyController.enabled"},
	}, flip(status(conditions(api.Joined+" True"))))
}
