package external

import (
	"fmt"
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

func TestAShardAgreesOnlyWithItsOwnScenario(t *testing.T) {
	t.Parallel()
	shard := func(seed int64, shards int, policies string) *Hub {
		p := &plan.Plan{Spec: plan.Spec{Name: "s", Seed: &seed}}
		return &Hub{Options: Options{Plan: p, RunID: "r", Shards: shards}, Inputs: history.Fingerprint{"policies": policies, "faults": "none"}}
	}
	meetingOf := func(terms map[string]any) *kube.Object {
		return &kube.Object{Rest: kube.OfTree(map[string]any{"data": terms})}
	}
	terms := shard(1, 2, "a").terms()
	testkit.Check(t, shard(1, 2, "a").agree(meetingOf(terms)))
	for want, other := range map[string]*Hub{"seed 2": shard(2, 2, "a"), "3 shards": shard(1, 3, "a"), "the run r in policies (": shard(1, 2, "b")} {
		testkit.Contains(t, fmt.Sprint(other.agree(meetingOf(terms))), "different scenarios", want)
	}
	testkit.Contains(t, fmt.Sprint(shard(1, 2, "a").agree(meetingOf(kube.Without(terms, "inputs")))), "an older snosim")
}
