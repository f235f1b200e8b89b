// Package clusterversion models the cluster-version operator, which takes an SNO to the release that its
// ClusterVersion asks for. It never times out, and never rolls back.
package clusterversion

import (
	"fmt"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Agent runs on each SNO.
var Agent = reconcile.Agent{Name: "cluster-version", Start: func(env *reconcile.Env) []reconcile.Controller {
	return []reconcile.Controller{{Reconcile: operator{env}.sync, Watches: []reconcile.Watch{
		reconcile.Self(api.ClusterVersion).Where(reconcile.NotStatus),
	}}}
}}

const (
	available = "Available"
	// retryRefused is how soon a release that was refused is tried again.
	retryRefused = 3 * time.Minute
	retrieving   = "payload"
)

type operator struct{ *reconcile.Env }

// pass is one look at the ClusterVersion. It edits status, which is written at its end.
type pass struct {
	operator
	object *kube.Object
	spec   *api.VersionSpec
	status *api.VersionStatus
}

func (o operator) sync(key kube.Key) (time.Duration, error) {
	object := o.API.Get(api.ClusterVersion, key)
	if key != api.OwnVersion || !object.Live() {
		return 0, nil
	}
	var again time.Duration
	var failure error
	status := kube.Edit(object.Status, func(status *api.VersionStatus) {
		p := pass{o, object, kube.As[api.VersionSpec](object.Spec), status}
		if object.Generation > 1 {
			status.Generation = object.Generation
		}
		retry := p.consider()
		again, failure = p.work()
		if retry > 0 && (again == 0 || retry < again) {
			again = retry
		}
	})
	if _, err := o.API.SetStatus(object, status); err != nil {
		return 0, err
	}
	return again, failure
}

func (p pass) set(conditionType, status, reason, message string) {
	p.status.Conditions = p.status.Conditions.Set(p.Now(), conditionType, status, reason, message)
}

// consider takes on the release that the spec asks for, or says why not. It returns when to look again.
func (p pass) consider() time.Duration {
	if !p.spec.Wants(p.status) {
		p.StopWaiting(api.OwnVersion, retrieving)
		p.withdrawRefusal()
		return 0
	}
	p.status.Desired = p.status.TakenOn()
	target, invalid := p.target()
	if invalid != "" {
		p.set(api.VersionInvalid, api.True, "InvalidClusterVersion", "The cluster version is invalid: "+invalid)
		p.set(api.Progressing, api.False, "InvalidClusterVersion", fmt.Sprintf("Stopped at %s: the cluster version is invalid", p.status.Desired.Version))
		return 0
	}
	p.withdrawInvalid()
	payload := fmt.Sprintf("version=%q image=%q", target.Version, target.Image)
	if p.status.Conditions.Get(api.ReleaseAccepted).Status != api.False {
		if left := p.Wait(api.OwnVersion, retrieving, p.Takes(timing.Payload, target.Version)); left > 0 {
			p.set(api.ReleaseAccepted, api.Unknown, "RetrievePayload", "Retrieving and verifying payload "+payload)
			return left
		}
	}
	if reason, message := p.refusal(target, payload); reason != "" {
		p.set(api.ReleaseAccepted, api.False, reason, message)
		return retryRefused
	}
	p.accept(target)
	return 0
}

// withdrawRefusal clears what was said of a release that is no longer asked for.
func (p pass) withdrawRefusal() {
	p.withdrawInvalid()
	if accepted := p.status.Conditions.Get(api.ReleaseAccepted); accepted.Type != "" && accepted.Status != api.True {
		p.loaded()
	}
}

func (p pass) withdrawInvalid() {
	if p.status.Conditions.IsTrue(api.VersionInvalid) {
		p.status.Conditions = p.status.Conditions.Without(api.VersionInvalid)
		p.set(api.Progressing, api.False, "", "Cluster version is "+p.status.Desired.Version)
	}
}

func (p pass) loaded() {
	release := p.status.Desired
	p.set(api.ReleaseAccepted, api.True, "PayloadLoaded", fmt.Sprintf("Payload loaded version=%q image=%q architecture=%q", release.Version, release.Image, p.architecture()))
}

func (p pass) architecture() string {
	for _, node := range p.API.List(api.Node, "") {
		return node.Labels["kubernetes.io/arch"]
	}
	return ""
}

// accept begins a new entry of the history. One that it overtakes stays Partial.
func (p pass) accept(target api.OpenShiftRelease) {
	earlier := slices.Clone(p.status.History)
	if len(earlier) > 0 && earlier[0].Completed == 0 {
		earlier[0].Completed = p.Now()
	}
	entry := api.UpdateEntry{OpenShiftRelease: target, State: api.UpdatePartial, Started: p.Now(), Verified: !p.spec.DesiredUpdate.Force}
	p.status.Desired = target
	p.status.History = append([]api.UpdateEntry{entry}, earlier...)
	p.loaded()
	p.Assume("The release %s is assumed to be there to pull, with its signature.", target.Version)
}
