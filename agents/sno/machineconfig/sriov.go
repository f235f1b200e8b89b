package machineconfig

import (
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/kube"
)

// sriovDaemon is the one thing that SR-IOV's daemon does to a node here: it sets the kernel arguments that vfio-pci
// needs, and reboots. It runs in the machine-config daemon's process, as the two take turns at the host.
type sriovDaemon struct {
	*reconcile.Env
	// asked: this process has asked for the reboot, which is therefore still to come.
	asked bool
}

func startSriov(env *reconcile.Env) reconcile.Controller {
	nodes := func(_ kube.Change, add func(kube.Key)) {
		for _, node := range machine.Nodes(env.API) {
			add(node.Key())
		}
	}
	d := &sriovDaemon{Env: env}
	return reconcile.Controller{Reconcile: d.sync, Watches: []reconcile.Watch{
		reconcile.Self(api.Node), {Kind: machine.SriovPolicy, Keys: nodes}, {Kind: machine.SriovNodeState, Keys: nodes},
	}}
}

func (d *sriovDaemon) sync(key kube.Key) (time.Duration, error) {
	const purpose = "iommu"
	node := d.API.Get(api.Node, key)
	switch {
	case node == nil || !machine.HasDaemon(node) || d.asked:
		return 0, nil
	case node.Annotations[machine.SriovState] == machine.RebootRequired:
		return 0, reconcile.Err(d.API.Update(node.WithAnnotations(map[string]string{machine.SriovState: machine.Idle, machine.HasIOMMU: "set"})))
	case node.Annotations[api.DaemonState] == machine.Working || machine.AwaitingIOMMU(d.API, node) == nil:
		d.StopWaiting(key, purpose) // the update under way may bring the arguments
		return 0, nil
	}
	if left := d.Wait(key, purpose, d.Takes(timing.ConfigUpdate, purpose)); left > 0 {
		return left, nil
	}
	if _, err := d.API.Update(node.WithAnnotations(map[string]string{machine.SriovState: machine.RebootRequired})); err != nil {
		return 0, err
	}
	d.asked = true
	reboot(d.Env, purpose)
	return 0, nil
}
