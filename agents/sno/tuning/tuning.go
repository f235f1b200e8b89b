// Package tuning models the node tuning operator, with the TuneD daemon on the node. Package tuned says what they write.
package tuning

import (
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/api/tuned"
	"github.com/snosim/snosim/internal/kube"
)

// Agent runs on each SNO.
var Agent = reconcile.Agent{Name: "node-tuning", Start: func(env *reconcile.Env) []reconcile.Controller {
	return []reconcile.Controller{{Reconcile: operator{env}.sync, Watches: watches}}
}}

var watches = []reconcile.Watch{
	reconcile.Whole(tuned.PerformanceProfile),
	reconcile.Whole(tuned.Tuned),
	reconcile.Whole(tuned.Profile),
	reconcile.Whole(tuned.RuntimeClass),
	reconcile.Whole(machine.KubeletConfig),
	reconcile.Whole(api.MachineConfigPool),
	reconcile.Whole(api.MachineConfig),
	reconcile.Whole(api.Node).Where(reconcile.NotStatus),
}

type operator struct{ *reconcile.Env }

const awaitsTuneD = "tuned"

func (o operator) sync(key kube.Key) (time.Duration, error) {
	work := tuned.WorkOn(o.API, o.Now())
	if len(work.Prompt) > 0 {
		if err := work.Prompt.Send(o.API); err != nil && !kube.Refused(err) {
			return 0, err
		}
		work = tuned.WorkOn(o.API, o.Now())
	}
	if len(work.Tuned) == 0 {
		o.StopWaiting(key, awaitsTuneD)
		return 0, nil
	}
	// Each edit of a Tuned draws anew whether it is in time for the pool's next rendering.
	if left := o.Wait(key, awaitsTuneD, o.Takes(timing.Tuned, o.tunedDigests()...)); left > 0 {
		return left, nil
	}
	for _, sentence := range work.Assumed {
		o.Assume("%s", sentence)
	}
	return 0, work.Tuned.Send(o.API)
}

func (o operator) tunedDigests() (digests []string) {
	for _, each := range o.API.List(tuned.Tuned, tuned.Namespace) {
		digests = append(digests, kube.Digest(each.Spec))
	}
	return digests
}
