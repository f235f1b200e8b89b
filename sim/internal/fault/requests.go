package fault

import (
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

var errUnreachable = errors.New("the request did not reach the server")

// Gate returns a handler for the agents of a place. It stops the requests that could not have left,
// or not arrived, and so that no server ever sees.
func (in *Injector) Gate(place string, toHub bool, next kube.Handler) kube.Handler {
	places := []string{place, Hub}
	if place == Hub {
		places = places[:1]
	}
	return func(r kube.Request) (kube.Response, error) {
		stopped := in.halted.Load()
		var dying *window
		in.strike(func(w *window) bool {
			own := w.Type == plan.Restart && w.Agent == r.Identity && w.HubWide() == (place == Hub)
			if own && w.armed && r.IsWrite() {
				dying = w
			}
			stops := own && !w.armed || w.Type == plan.PowerLoss || toHub && (w.Type == plan.Partition || w.Type == plan.HubOutage)
			stopped = stopped || stops
			return stops
		}, places...)
		if stopped {
			return kube.Response{}, errUnreachable
		}
		response, err := next(r)
		if dying != nil {
			in.mu.Lock()
			dying.armed, in.hit[dying.index] = false, true
			in.open(dying, in.clock.Now())
			in.mu.Unlock()
			in.Changed(place)
		}
		return response, err
	}
}

// Errors returns a handler that answers some writes in the server's place. clusterOf tells whom a write is about.
func (in *Injector) Errors(clusterOf func(*kube.Object) string, next kube.Handler) kube.Handler {
	if len(in.faults) == 0 {
		return next
	}
	return func(r kube.Request) (kube.Response, error) {
		var err error
		if r.IsWrite() && r.Identity != history.Timeline {
			in.strike(func(w *window) bool {
				if err != nil || !w.answers(r) {
					return false
				}
				w.uses++
				err = answer(w.Code, r)
				return true
			}, clusterOf(r.Object))
		}
		if err != nil {
			return kube.Response{}, err
		}
		return next(r)
	}
}

func (w *window) answers(r kube.Request) bool {
	return w.Type == plan.WriteError && (w.Times == 0 || w.uses < w.Times) &&
		(w.Agent == "" || w.Agent == r.Identity) && (w.Kind == "" || w.Kind == r.Kind.Name) && (w.Verb == "" || kube.Verb(w.Verb) == r.Verb)
}

func answer(code plan.Code, r kube.Request) error {
	switch code {
	case "409":
		return apierrors.NewConflict(r.Kind.Resource(), r.Object.Name, errors.New("the object has been modified; please apply your changes to the latest version and try again"))
	case "429":
		return apierrors.NewTooManyRequests("Too many requests, please try again later.", 1)
	case "timeout":
		return apierrors.NewTimeoutError("request did not complete within the allotted timeout", 0)
	default:
		return apierrors.NewInternalError(errors.New("etcdserver: leader changed"))
	}
}

// Halt shuts every gate for good, because the run is over.
func (in *Injector) Halt() { in.halted.Store(true) }
