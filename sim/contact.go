package sim

import (
	"cmp"
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"

	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/kube/remote"
)

// lastWords is the wall time that requests under way get after an interrupt, and lastCall that
// in which an external hub must answer to be cleaned.
const lastWords, lastCall = 2 * time.Second, 10 * time.Second

// boundRequests makes the contexts that end every wait for a real hub, which may be dead or hang.
func (r *run) boundRequests(interrupt context.Context) {
	requests, abandon := context.WithCancel(r.life)
	r.hub.requests = requests
	r.hub.boots, r.hub.stopBoots = context.WithCancel(requests)
	r.running.Go(func() {
		defer abandon()
		select {
		case <-requests.Done():
		case <-interrupt.Done():
		}
		select {
		case <-requests.Done():
		case <-time.After(lastWords):
		}
	})
}

// pinged is the hub's cache as a contact.Hub.
type pinged struct{ *remote.Cluster }

func (p pinged) Ping(ctx context.Context) (time.Duration, error) {
	return p.Cluster.Ping(ctx, hosted.Admin)
}

// keepContact ends the run when its hub is lost, until the run halts.
func (r *run) keepContact() {
	r.running.Go(func() {
		if err := r.hub.contact.Watch(r.hub.boots, pinged{r.hub.remote}); err != nil {
			r.loseHub(err)
		}
	})
}

// witnessRenewals tells the monitor how an external hub takes leases. Why an embedded one does not, such as a full etcd, is a finding.
func (h *hub) witnessRenewals(next kube.Handler) kube.Handler {
	if h.external == nil {
		return next
	}
	return func(r kube.Request) (kube.Response, error) {
		if r.Verb != kube.Update || !r.Kind.Is(api.Lease) {
			return next(r)
		}
		done := h.contact.Renewing()
		response, err := next(r)
		done(err)
		return response, err
	}
}

// loseHub makes the run invalid. The history says so too, so that no finding blames a cluster.
func (r *run) loseHub(cause error) {
	r.observer.HubLost()
	r.fail(cause)
}

// mayEnd is asked when a run has come to its end. Up to the deadline, it waits for a hub that is away.
func (r *run) mayEnd(ctx context.Context) bool {
	if r.hub.contact == nil {
		return true
	}
	hub := pinged{r.hub.remote}
	doubt := r.hub.contact.Doubt(ctx, hub)
	if doubt != nil && r.clock.Now() < r.epoch.Add(r.Deadline.D()) {
		return false
	}
	if err := cmp.Or(r.hub.contact.Review(hub), doubt); err != nil {
		r.loseHub(err)
	}
	return true
}

// leaveExternal cleans an external hub. A run that was cut short first asks whether it answers, so as not to wait out each request's timeout.
func (r *run) leaveExternal(interrupt context.Context) error {
	failed := !errors.Is(context.Cause(r.life), context.Canceled)
	if interrupt.Err() == nil && !failed {
		return r.hub.external.Leave()
	}
	err := r.callExternal(context.WithoutCancel(interrupt))
	if err == nil {
		r.Say("cleaning the hub")
		return r.hub.external.Leave()
	}
	err = r.hub.external.NotClean(err)
	if interrupt.Err() != nil { // the interrupt is then the only error that a user is shown
		r.Say(err.Error())
	}
	return err
}

// callExternal makes a dry run of a write, over a connection that outlives the run's own.
func (r *run) callExternal(ctx context.Context) error {
	transport, err := rest.TransportFor(r.hub.config)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lastCall)
	defer cancel()
	hub := remote.New(ctx, remote.Connection{Host: r.hub.config.Host, Requests: transport}, r.hub.kinds)
	_, err = hub.Client(hosted.Admin).Do(kube.Request{Verb: kube.Create, Object: api.ConfigMap.New("default", "snosim-call"), DryRun: true})
	if apierrors.IsAlreadyExists(err) || apierrors.IsForbidden(err) {
		return nil
	}
	return err
}
