package sim

import (
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/agents/hub/propagator"
	"github.com/snosim/snosim/agents/sno/configpolicy"
	"github.com/snosim/snosim/agents/sno/operatorpolicy"
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
	"github.com/snosim/snosim/sim/internal/fault"
)

// These let the observer see what a controller would do, whichever controller runs.

// unlogged is a world in which a look leaves no trace.
type unlogged struct{ reconcile.World }

func (unlogged) Log(reconcile.Note) {}

func (r *run) lookingSite(cluster string) *reconcile.Site {
	site := r.newSite(cluster)
	site.World = unlogged{site.World}
	return site
}

// preview stops the clock, so that a template that tells the time gives the same spec each time.
func (r *run) preview(hub kube.Reader, root *kube.Object, cluster string) (*kube.Part, []tmpl.Read) {
	site, stopped := r.lookingSite(fault.Hub), &clock.Stepped{}
	stopped.Set(r.epoch)
	site.Clock = stopped
	return propagator.Preview(hub, site, root, cluster)
}

// rechecks has an entry for each row of api.TemplateKinds.
var rechecks = map[string]func(*kube.Client, *reconcile.Site, *kube.Object) (met bool, reads []tmpl.Read){
	api.ConfigurationPolicy.Name: configpolicy.Recheck,
	api.OperatorPolicy.Name:      operatorpolicy.Recheck,
}

func (r *run) recheckTemplate(cluster string, template *kube.Object) (met bool, reads []tmpl.Read) {
	if ruleStandsIn(r.Rules, template) {
		return true, nil
	}
	sno := r.snos[cluster].cluster
	client := &kube.Client{Reader: sno, Identity: api.TemplateKindOf(template.Kind).Controller, Handler: sno.Handle}
	return rechecks[template.Kind](client, r.lookingSite(cluster), template)
}

// callHub records whether the hub answers at the end. What it says is of no interest.
func (r *run) callHub() {
	call := kube.Request{Identity: history.Timeline, Verb: kube.Get, Kind: api.Namespace, Object: api.Namespace.New("", "default")}
	answer := r.hub.Handle
	if r.hub.contact != nil { // the server has just answered mayEnd, so only a fault can be in the way
		answer = func(kube.Request) (kube.Response, error) { return kube.Response{}, nil }
	}
	_, err := r.faults.Gate(fault.Hub, true, answer)(call)
	if err != nil && !errors.As(err, new(*apierrors.StatusError)) {
		r.observer.HubSilent()
	}
}

// slowestRule returns the longest that one of the scenario's own operator rules waits before it acts.
func (r *run) slowestRule() (longest time.Duration) {
	for _, o := range r.Operators {
		for _, rule := range o.Rules {
			longest = max(longest, rule.After.D())
		}
	}
	return longest
}
