package sim

import (
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// withWallClockEvents stamps the agents' Events as a real controller beside them stamps its own. Status sync believes
// the newest, and the simulated clock runs ahead: an add-on's Pending would otherwise outrank all that came after it.
func withWallClockEvents(next kube.Handler) kube.Handler {
	return func(r kube.Request) (kube.Response, error) {
		if r.Verb == kube.Create && r.Kind.Is(api.Event) && kube.Typed[api.EventFields](r.Object.Rest) {
			r.Object = api.NewEvent(clock.Of(time.Now()), *kube.As[api.EventFields](r.Object.Rest))
		}
		return next(r)
	}
}
