package machineconfig

import (
	"fmt"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Daemon runs on each SNO's node.
var Daemon = reconcile.Agent{Name: "machine-config-daemon", Start: func(env *reconcile.Env) []reconcile.Controller {
	d := &daemon{Env: env, booting: true}
	return []reconcile.Controller{{Reconcile: d.sync, Watches: []reconcile.Watch{reconcile.Self(api.Node)}}}
}}

// The daemon's states.
const (
	done     = "Done"
	working  = "Working"
	degraded = "Degraded"
)

const (
	rebooting   = "Rebooting"
	reasonLimit = 2000
)

type daemon struct {
	*reconcile.Env
	// booting lasts until the first pass succeeds; only that pass insists on desiredConfig.
	booting bool
	backoff time.Duration
	retryAt clock.Time
}

func (d *daemon) sync(key kube.Key) (time.Duration, error) {
	node := d.API.Get(api.Node, key)
	if node == nil {
		return 0, nil
	}
	if left := d.Left(d.retryAt); left > 0 {
		return left, nil
	}
	if problem := d.problem(node); problem != "" {
		return d.degrade(node, problem)
	}
	notes, booted := node.Annotations, d.booting
	next := map[string]string{api.DaemonState: done, api.DaemonReason: ""}
	switch {
	case notes[api.CurrentConfig] == notes[api.DesiredConfig]:
	case booted && notes[api.PostConfigAction] == rebooting:
		next[api.CurrentConfig], next[api.PostConfigAction] = notes[api.DesiredConfig], ""
	case notes[api.PostConfigAction] == rebooting:
		return 0, nil
	default:
		d.booting = false
		return d.update(node)
	}
	if _, err := d.API.Save(node, node.WithAnnotations(next)); err != nil {
		return 0, err
	}
	d.booting, d.backoff = false, 0
	return 0, nil
}

func (d *daemon) update(node *kube.Object) (time.Duration, error) {
	desired, next := node.Annotations[api.DesiredConfig], map[string]string{api.DaemonState: working, api.DaemonReason: ""}
	left := d.Wait(node.Key(), "update", d.Takes(timing.ConfigUpdate, desired))
	if left == 0 {
		next[api.PostConfigAction] = rebooting
	}
	if _, err := d.API.Save(node, node.WithAnnotations(next)); err != nil {
		return 0, err
	}
	if left == 0 {
		d.World.Reboot(d.Cluster, max(time.Second, d.Takes(timing.Reboot, desired)))
	}
	return left, nil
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

func (d *daemon) degrade(node *kube.Object, problem string) (time.Duration, error) {
	if !d.Release.ReasonDumpsNode && len(problem) > reasonLimit {
		problem = strings.ToValidUTF8(problem[:reasonLimit], "")
	}
	next := node.WithAnnotations(map[string]string{api.DaemonState: degraded, api.DaemonReason: problem})
	if next.SameContent(node) {
		return 0, nil // further passes would change nothing until the node does
	}
	d.backoff = min(max(time.Second, 2*d.backoff), time.Minute)
	d.retryAt = d.Now().Add(d.backoff)
	return d.backoff, reconcile.Err(d.API.Update(next))
}
