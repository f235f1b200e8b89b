// Package baremetal models baremetal-operator: the state machine of a BareMetalHost, its power,
// and its errors.
package baremetal

import (
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

// Agent runs on the hub.
var Agent = reconcile.Agent{Name: "baremetal", Start: func(env *reconcile.Env) []reconcile.Controller {
	o := operator{env}
	return []reconcile.Controller{{Workers: 8, Cost: 20 * time.Millisecond, Reconcile: o.reconcile, Watches: []reconcile.Watch{
		reconcile.Self(api.BareMetalHost).Where(reconcile.NotStatus),
	}}}
}}

const (
	finalizer = "baremetalhost.metal3.io"
	// A step of a deletion is given up after this many errors.
	deletionErrors = 3
	atOnce         = time.Millisecond
)

type operator struct{ *reconcile.Env }

// pass is one look at one host.
type pass struct {
	operator
	host   *kube.Object
	spec   *api.HostSpec
	status api.HostStatus
}

func (o operator) reconcile(key kube.Key) (after time.Duration, err error) {
	host := o.API.Get(api.BareMetalHost, key)
	if host == nil || has(host, "baremetalhost.metal3.io/paused") {
		return 0, nil
	}
	p := &pass{o, host, kube.As[api.HostSpec](host.Spec), *kube.As[api.HostStatus](host.Status)}
	if p.status.Provisioning.State == api.HostDeleting {
		return 0, o.API.RemoveFinalizer(host, finalizer)
	}
	if !host.Deleting() {
		if p.host, err = o.API.AddFinalizer(host, finalizer); err != nil {
			return 0, err
		}
	}
	if after, err = p.step(); err != nil {
		return 0, err
	}
	return after, reconcile.Err(o.API.SetStatus(p.host, kube.Of(p.status)))
}

func has(host *kube.Object, annotation string) bool {
	_, present := host.Annotations[annotation]
	return present
}

func (p *pass) step() (time.Duration, error) {
	state := p.status.Provisioning.State
	if p.detached() && !p.host.Deleting() {
		p.status.OperationalStatus = "detached"
		return 0, nil
	}
	next := p.next()
	if next == state && !p.powerPending() {
		return 0, nil
	}
	if state != "" && state != api.HostUnmanaged && !p.detached() {
		if wait := p.useBMC(next); wait > 0 {
			return wait, nil
		}
	}
	p.status.OperationalStatus, p.status.ErrorType, p.status.ErrorMessage, p.status.ErrorCount = "OK", "", "", 0
	if p.status.LastUpdated = p.Now(); next == state {
		return atOnce, p.power()
	}
	return atOnce, p.enter(next)
}

// useBMC returns how long the present step still takes, or how long to back off after its failure.
func (p *pass) useBMC(next api.HostState) time.Duration {
	state, key := p.status.Provisioning.State, p.host.Key()
	if p.host.Deleting() && (p.status.ErrorCount > deletionErrors || state == api.HostRegistering) {
		return 0
	}
	if p.status.ErrorCount == 0 {
		if left := p.Wait(key, string(state)+string(next), p.Takes(timing.HostStep, key.Namespace, key.Name, string(state))); left > 0 {
			return left
		}
	}
	if !p.host.Deleting() {
		if wait := p.register(); wait > 0 {
			return wait
		}
	}
	if p.World.Has(plan.BMCError, key.Namespace) {
		return p.fail(errorType(state), "the BMC did not answer")
	}
	return 0
}

// register returns how long to back off where the host cannot be registered, as it is at each step.
func (p *pass) register() time.Duration {
	key := kube.Key{Namespace: p.host.Namespace, Name: p.spec.BMC.CredentialsName}
	secret := p.API.Get(api.Secret, key)
	if secret == nil {
		p.status.OperationalStatus = "error"
		p.status.ErrorType = errorType(api.HostRegistering)
		p.status.ErrorMessage = "BMC CredentialsName secret doesn't exist " + key.String()
		p.status.ErrorCount = max(1, p.status.ErrorCount)
		return 10 * time.Second
	}
	if err := p.registrationError(secret); err != nil {
		return p.fail(errorType(api.HostRegistering), err.Error())
	}
	return 0
}

// fail counts an error, and returns how long to back off.
func (p *pass) fail(errorType, message string) time.Duration {
	key := p.host.Key()
	p.status.OperationalStatus = "error"
	p.status.ErrorType = errorType
	p.status.ErrorMessage = message
	p.status.LastUpdated = p.Now()
	p.status.ErrorCount++
	limit := time.Minute << min(p.status.ErrorCount, 9)
	return p.Draws.For("backoff", key.Namespace, key.Name).Nth(int64(p.status.ErrorCount)).Between(limit/2, limit)
}

func errorType(state api.HostState) string {
	switch state {
	case api.HostRegistering:
		return "registration error"
	case api.HostInspecting:
		return "inspection error"
	case api.HostPreparing:
		return "preparation error"
	case api.HostProvisioning, api.HostDeprovisioning:
		return "provisioning error"
	default:
		return "power management error"
	}
}

func (p *pass) powerPending() bool {
	return steady(p.status.Provisioning.State) && (p.status.PoweredOn != p.spec.Online || has(p.host, api.RebootAnnotation))
}

func (p *pass) power() error {
	if has(p.host, api.RebootAnnotation) {
		p.status.PoweredOn = false
		return p.dropAnnotation(api.RebootAnnotation)
	}
	p.status.PoweredOn = p.spec.Online
	if image := p.API.Get(api.DataImage, p.host.Key()); image.Live() && p.spec.Online && p.status.Provisioning.State != api.HostAvailable {
		return reconcile.Err(p.API.SetStatus(image, kube.Of(api.DataImageStatus{AttachedImage: *kube.As[api.URL](image.Spec)})))
	}
	return nil
}

func (p *pass) dropAnnotation(annotation string) (err error) {
	next := p.host.Copy()
	next.Annotations = kube.Without(next.Annotations, annotation)
	p.host, err = p.API.Save(p.host, next)
	return err
}
