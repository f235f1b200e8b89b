package cli

import (
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/testkit"
)

func TestMergeFailsIfAShardDid(t *testing.T) {
	const ofTheWhole = "size(outcomes) == 2 || outcomes[0].cluster == 'sno1'"
	out := t.TempDir()
	said := wantExit(t, exitNotMet, "merge", shard(t, 1, ofTheWhole, &history.Footer{}), shard(t, 0, ofTheWhole, &history.Footer{}), "--out", out)
	testkit.Contains(t, said, "FAILED", "the whole fleet meets it, but shard 1 did not", "did not record their inputs")
	wantExit(t, exitNotMet, "report", out)
}

func TestMergeRefusesShardsOfDifferentScenarios(t *testing.T) {
	said := wantExit(t, exitBadInput, "merge", shard(t, 0, "true", &history.Footer{}), shard(t, 1, "1 == 1", &history.Footer{}), "--out", t.TempDir())
	testkit.Contains(t, said, "shards 0 and 1 differ in expect")
}

func TestMergeTakesFoldersOrAHub(t *testing.T) {
	testkit.Contains(t, wantExit(t, exitBadInput, "merge"), "usage: ")
	testkit.Contains(t, wantExit(t, exitBadInput, "merge", t.TempDir(), "--run-id", "r"), "usage: ")
	testkit.Contains(t, wantExit(t, exitBadInput, "merge", "--run-id", "r"), "need --kubeconfig")
	testkit.Contains(t, wantExit(t, exitBadInput, "merge", t.TempDir()), "holds no history.jsonl.gz")
}
