package external

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// The shards of a run share one ConfigMap. Shard 0 makes it; each notes there that it has come
// and that it is done, and shard 0 when the clock starts.

// patience is how long a shard waits for the others to come.
const patience = 10 * time.Minute

func (h *Hub) meeting() *kube.Object {
	return api.ConfigMap.New("default", "snosim-"+h.RunID).WithLabels(map[string]string{api.RunLabel: h.RunID})
}

func (h *Hub) readMeeting() (*kube.Object, error) {
	return h.cluster.Client(identity).Do(kube.Request{Verb: kube.Get, Object: h.meeting()})
}

func noted(meeting *kube.Object, key string) string { return kube.Text(meeting.Field("data"), key) }

func (h *Hub) note(key, value string) error {
	for {
		meeting, err := h.readMeeting()
		if err == nil {
			_, err = h.cluster.Client(identity).Patch(meeting, map[string]any{"data": map[string]any{key: value}})
		}
		if !apierrors.IsConflict(err) {
			return err
		}
	}
}

func (h *Hub) await(ctx context.Context, what string, met func(*kube.Object) bool) (*kube.Object, error) {
	for since, said := time.Now(), false; time.Since(since) < patience; {
		meeting, err := h.readMeeting()
		if err == nil && met(meeting) || err != nil && !apierrors.IsNotFound(err) {
			return meeting, err
		}
		if !said && time.Since(since) > 5*time.Second {
			h.Say(fmt.Sprintf("waiting up to %s for %s", patience, what))
			said = true
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Second / 5):
		}
	}
	return nil, fmt.Errorf("gave up after %s waiting for %s", patience, what)
}

func (h *Hub) all(meeting *kube.Object, prefix string) bool {
	for shard := 1; shard < h.Shards; shard++ {
		if noted(meeting, prefix+strconv.Itoa(shard)) == "" {
			return false
		}
	}
	return true
}

func (h *Hub) openMeeting(ctx context.Context) error {
	if h.Shard == 0 {
		meeting, data := h.meeting(), h.terms()
		data["zero"] = time.Now().UTC().Format(time.RFC3339)
		meeting.Rest = kube.OfTree(map[string]any{"data": data})
		if err := h.cluster.Client(identity).Ensure(meeting); err != nil {
			return err
		}
	}
	meeting, err := h.await(ctx, "shard 0", func(*kube.Object) bool { return true })
	if err != nil {
		return err
	}
	if err := h.agree(meeting); err != nil {
		return err
	}
	h.Rejoined = h.Shards > 1 && noted(meeting, "start") != ""
	zero, err := time.Parse(time.RFC3339, noted(meeting, "zero"))
	h.Zero = clock.Of(zero)
	return err
}

// ErrRejoined is why the run of a shard that came back is invalid.
var ErrRejoined = errors.New("the shard was started again after the run had begun, and its SNOs and history from before are lost; start all shards anew on a clean hub")

// Meet waits for all shards, and returns when their clocks start. Shard 0 proposes that, for a run without waiting.
func (h *Hub) Meet(ctx context.Context, proposed time.Time) (time.Time, error) {
	if h.Rejoined && h.Shard > 0 {
		return proposed, ErrRejoined
	}
	if h.Rejoined {
		h.Say("the run had begun before this shard was started, so it will be invalid; the shard goes on for the others, and then cleans the hub")
	}
	lead := time.Until(proposed)
	if err := h.note("here-"+strconv.Itoa(h.Shard), "yes"); err != nil {
		return proposed, err
	}
	if h.Shard == 0 {
		meeting, err := h.await(ctx, "the other shards", func(m *kube.Object) bool { return h.all(m, "here-") })
		if err == nil && noted(meeting, "start") == "" { // a shard that is retried keeps the first start
			err = h.note("start", time.Now().Add(max(lead, time.Second)).Format(time.RFC3339Nano))
		}
		if err != nil {
			return proposed, err
		}
	}
	meeting, err := h.await(ctx, "shard 0 to start the clock", func(m *kube.Object) bool { return noted(m, "start") != "" })
	if err != nil {
		return proposed, err
	}
	return time.Parse(time.RFC3339Nano, noted(meeting, "start"))
}

// Finished is asked once this shard's own clusters are through. Shard 0 runs the hub's controllers,
// so it goes on until the others have left, or are overdue.
func (h *Hub) Finished(hub kube.Reader, overdue bool) bool {
	meeting := hub.Get(api.ConfigMap, h.meeting().Key())
	return h.Shard > 0 || overdue || meeting == nil || h.all(meeting, "done-")
}

// Leave ends this shard's part. Shard 0 cleans the hub, and so does a shard that has outlived it.
func (h *Hub) Leave() error {
	if h.Shard > 0 {
		if err := h.note("done-"+strconv.Itoa(h.Shard), "yes"); !apierrors.IsNotFound(err) {
			return err
		}
	}
	if _, err := h.clean(); err != nil {
		return h.NotClean(err)
	}
	return nil
}

// NotClean returns the error that tells a user how to clean up later.
func (h *Hub) NotClean(cause error) error {
	return fmt.Errorf("the hub is not clean: run snosim clean --run-id %s --kubeconfig %s: %w", h.RunID, h.Kubeconfig, cause)
}
