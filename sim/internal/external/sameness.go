package external

import (
	"encoding/json"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// defaultShardedID is the same for every scenario, so that shards that differ meet, and are told so.
const defaultShardedID = "sharded"

// terms returns what a meeting says of its run.
func (h *Hub) terms() map[string]any {
	return map[string]any{
		"run":    fmt.Sprintf("%s, seed %d, %d clusters, %d shards, speed %s", h.Plan.Name, *h.Plan.Seed, len(h.Plan.Members), h.Shards, h.Plan.Speed),
		"inputs": string(kube.Of(h.Inputs).JSON()),
	}
}

// agree refuses a meeting that was made for another scenario.
func (h *Hub) agree(meeting *kube.Object) error {
	hint := "give every shard the same files and flags; if that run is over: snosim clean --kubeconfig FILE --run-id " + h.RunID
	if theirs, ours := noted(meeting, "run"), h.terms()["run"]; theirs != ours {
		return refuse(hint, "the shards have different scenarios: the run %s is (%s), and this shard is (%s)", h.RunID, theirs, ours)
	}
	var inputs history.Fingerprint
	if json.Unmarshal([]byte(noted(meeting, "inputs")), &inputs) != nil {
		return refuse(hint, "the run %s was started by an older snosim, which does not say what its scenario holds", h.RunID)
	}
	if parts := h.Inputs.Differences(inputs); parts != nil {
		return refuse(hint, "the shards have different scenarios: this one differs from the run %s in %s", h.RunID, strings.Join(parts, ", "))
	}
	return nil
}

// startAfresh removes what an earlier attempt of a run's only shard has left, as when a Job retries its pod.
func (h *Hub) startAfresh() error {
	meeting, err := h.readMeeting()
	if err == nil {
		err = h.agree(meeting)
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	removed, err := h.clean()
	if removed > 0 {
		h.Say(fmt.Sprintf("removed %d objects that an earlier attempt of the run %s had left", removed, h.RunID))
	}
	return err
}
