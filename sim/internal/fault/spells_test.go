package fault

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

func TestSpellsAreTheTimesThatFaultsWereInForce(t *testing.T) {
	t.Parallel()
	b := inject(t, `{type: hub-outage, at: 1m, for: 1m}, {type: partition, at: 9m, for: 5m}, {type: power-loss, phase: done, at: 1m},
		{type: partition, at: 1h}, {type: restart, agent: talm, midReconcile: true}, {type: write-error, times: 1}, {type: install-failed}`)
	b.at(3 * time.Minute).Follow(&history.Done{Seen: history.Seen{Cluster: two}})
	b.Reboot(one, time.Minute)
	if b.answer(one, kube.Request{Verb: kube.Create, Kind: api.ConfigMap}) == nil {
		t.Fatal("the write got through")
	}
	b.at(90*time.Second).Health(Hub, "talm")
	b.at(10*time.Minute).Health(two, "olm")
	want := [][]result.Spell{
		{{Start: 60, End: 120}},
		{{Cluster: one, Start: 540, End: result.Never}, {Cluster: two, Start: 540, End: result.Never}},
		{{Cluster: two, Start: 240, End: result.Never}},
		nil, // it is yet to come
		nil, // the agent has not written
		{{Cluster: one, Start: 0, End: 180}, {Cluster: two, Start: 0, End: result.Never}},
		nil, // no install has met it
	}
	if diff := cmp.Diff(want, b.Spells(clock.Epoch)); diff != "" {
		t.Error(diff)
	}
}
