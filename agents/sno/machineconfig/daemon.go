package machineconfig

import (
	"fmt"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/kube"
)

// Daemon runs on each SNO's node.
var Daemon = reconcile.Agent{Name: "machine-config-daemon", Start: func(env *reconcile.Env) []reconcile.Controller {
	d := &daemon{Env: env, booting: true}
	return []reconcile.Controller{{Reconcile: d.sync, Watches: []reconcile.Watch{reconcile.Self(api.Node)}}, startSriov(env)}
}}

const reasonLimit = 2000

type daemon struct {
	*reconcile.Env
	// booting lasts until the first pass succeeds; only that pass insists on desiredConfig.
	booting bool
	backoff time.Duration
	retryAt clock.Time
}

func (d *daemon) sync(key kube.Key) (time.Duration, error) {
	node := d.API.Get(api.Node, key)
	if node == nil || !machine.HasDaemon(node) {
		return 0, nil
	}
	if left := d.Left(d.retryAt); left > 0 {
		return left, nil
	}
	if problem := d.problem(node); problem != "" {
		return d.degrade(node, machine.Degraded, problem)
	}
	notes := node.Annotations
	switch {
	case notes[api.CurrentConfig] == notes[api.DesiredConfig]:
		return 0, d.finish(node)
	case notes[api.PostConfigAction] != machine.Rebooting:
		d.booting = false
		return d.update(node)
	case d.booting:
		return 0, d.finish(node)
	}
	return 0, nil
}

// finish reports that the node has its desired configuration.
func (d *daemon) finish(node *kube.Object) error {
	next := map[string]string{api.CurrentConfig: node.Annotations[api.DesiredConfig], api.DaemonState: machine.Done, api.DaemonReason: ""}
	if node.Annotations[api.PostConfigAction] != "" {
		next[api.PostConfigAction] = ""
	}
	if _, err := d.API.Save(node, node.WithAnnotations(next)); err != nil {
		return err
	}
	d.StopWaiting(node.Key(), writing)
	d.booting, d.backoff = false, 0
	return nil
}

const writing = "update"

// update writes the desired configuration, and then reboots if a change in it calls for that. An SNO is never drained.
func (d *daemon) update(node *kube.Object) (time.Duration, error) {
	desired := node.Annotations[api.DesiredConfig]
	update := machine.UpdateOf(d.API, node, desired)
	if update.Fault != nil {
		return d.degrade(node, update.State, update.Fault.Message)
	}
	next := map[string]string{api.DaemonState: machine.Working, api.DaemonReason: ""}
	if left := d.Wait(node.Key(), writing, d.Takes(timing.ConfigUpdate, desired)); left > 0 {
		return left, reconcile.Err(d.API.Save(node, node.WithAnnotations(next)))
	}
	if !update.Reboots {
		return 0, d.finish(node)
	}
	next[api.PostConfigAction] = machine.Rebooting
	if _, err := d.API.Save(node, node.WithAnnotations(next)); err != nil {
		return 0, err
	}
	reboot(d.Env, desired)
	return 0, nil
}

// reboot takes a second at least, so that the agents do start afresh.
func reboot(env *reconcile.Env, occasion string) {
	env.World.Reboot(env.Cluster, max(time.Second, env.Takes(timing.Reboot, occasion)))
}

func (d *daemon) problem(node *kube.Object) string {
	for _, annotation := range [...]string{api.CurrentConfig, api.DaemonState, api.DesiredConfig} {
		switch {
		case node.Annotations[annotation] != "" || annotation == api.DesiredConfig && !d.booting:
		case d.Release.ReasonDumpsNode:
			return annotation + " annotation not found in " + dump(node)
		default:
			return fmt.Sprintf("%s annotation not found on node '%s'", annotation, node.Name)
		}
	}
	for _, name := range [...]string{node.Annotations[api.CurrentConfig], node.Annotations[api.DesiredConfig]} {
		if d.API.Get(api.MachineConfig, kube.Key{Name: name}) == nil {
			return fmt.Sprintf("machineconfig.machineconfiguration.openshift.io %q not found", name)
		}
	}
	return ""
}

// dump prints a Node as Go does, with nothing escaped. The fields that a server stamps are left out.
func dump(node *kube.Object) string {
	return fmt.Sprintf("&Node{Name:%s,Labels:%v,Annotations:%v,Spec:%v,Status:%v}", node.Name, node.Labels, node.Annotations, node.Spec.Tree(), node.Status.Tree())
}

func (d *daemon) degrade(node *kube.Object, state, problem string) (time.Duration, error) {
	if !d.Release.ReasonDumpsNode && len(problem) > reasonLimit {
		problem = strings.ToValidUTF8(problem[:reasonLimit], "")
	}
	next := node.WithAnnotations(map[string]string{api.DaemonState: state, api.DaemonReason: problem})
	if next.SameContent(node) {
		return 0, nil // further passes would change nothing until the node does
	}
	d.backoff = min(max(time.Second, 2*d.backoff), time.Minute)
	d.retryAt = d.Now().Add(d.backoff)
	return d.backoff, reconcile.Err(d.API.Update(next))
}
