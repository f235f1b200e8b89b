package fault

import (
	"errors"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

var errUnreachable = errors.New("the request did not reach the server")

// Gate returns a handler for the agents of a place. It stops the requests that could not have left,
// or not arrived, and so that no server ever sees.
func (in *Injector) Gate(place string, toHub bool, next kube.Handler) kube.Handler {
	return func(r kube.Request) (kube.Response, error) {
		stopped := in.halted.Load()
		var dying *window
		in.strike(place, func(w *window) bool {
			if w.armed && w.Agent == r.Identity && r.IsWrite() {
				dying = w
			}
			health := w.affect(r.Identity, reconcile.Health{})
			stops := health.Down || toHub && health.DeafToHub
			stopped = stopped || stops
			return stops
		})
		if toHub && place != Hub {
			in.strike(Hub, func(w *window) bool {
				stopped = stopped || w.CutsOffFleet
				return w.CutsOffFleet
			})
		}
		if stopped {
			return kube.Response{}, errUnreachable
		}
		response, err := next(r)
		if dying != nil {
			in.spring(dying, place)
		}
		return response, err
	}
}

// spring lets an armed window take effect from now.
func (in *Injector) spring(w *window, place string) {
	in.mu.Lock()
	w.armed, w.hit = false, true
	in.open(w, in.clock.Now())
	in.mu.Unlock()
	in.Changed(place)
}

// Errors returns a handler that answers some writes in the server's place. clusterOf tells whom a write is about.
func (in *Injector) Errors(clusterOf func(*kube.Object) string, next kube.Handler) kube.Handler {
	if len(in.faults) == 0 {
		return next
	}
	return func(r kube.Request) (kube.Response, error) {
		if r.IsWrite() && r.Identity != history.Timeline {
			if err := in.answer(clusterOf(r.Object), r); err != nil {
				return kube.Response{}, err
			}
		}
		return next(r)
	}
}

// answer returns the error of the first fault that has one for the write.
func (in *Injector) answer(place string, write kube.Request) (err error) {
	in.strike(place, func(w *window) bool {
		usedUp := w.Times > 0 && w.answered >= w.Times
		if err != nil || w.Answer == nil || usedUp {
			return false
		}
		err = w.Answer(w.Fault, write)
		if err == nil {
			return false
		}
		w.answered++
		if w.answered == w.Times {
			w.usedUpAt = in.clock.Now()
		}
		return true
	})
	return err
}

// Halt shuts every gate for good, because the run is over.
func (in *Injector) Halt() { in.halted.Store(true) }
