package observe

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/api/tuned"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// noteReboot records a daemon's word that it reboots its node.
func (o *Observer) noteReboot(cluster string, sno kube.Reader, c kube.Change) {
	turned := func(annotation, value string) bool {
		return c.Old != nil && c.New != nil && c.Old.Annotations[annotation] != value && c.New.Annotations[annotation] == value
	}
	if turned(api.PostConfigAction, machine.Rebooting) {
		o.emit(cluster, &history.Reboot{Causes: machine.UpdateOf(sno, c.New, c.New.Annotations[api.DesiredConfig]).Causes()})
	}
	if turned(machine.SriovState, machine.RebootRequired) {
		o.emit(cluster, &history.Reboot{Causes: machine.AwaitingIOMMU(sno, c.New)})
	}
	if turned(machine.Stateroot, machine.BootingSeed) || turned(machine.Stateroot, machine.BootingOld) {
		o.emit(cluster, &history.Reboot{Causes: []history.Ref{{Kind: api.ImageBasedUpgrade.Name, Name: api.OwnImageUpgrade.Name}}})
	}
}

// checkUpdate records what the SNO's node has yet to take, if that differs from the last look. It needs the lock.
func (o *Observer) checkUpdate(cluster string, w *watched) {
	now := onItsWayToTheNode(w.sno)
	if now.Stage == "" {
		now = o.onItsWayToAPool(w.sno)
	}
	was := w.update
	if now.Stage != was.Stage || now.Object != was.Object || now.Reboots != was.Reboots || !slices.Equal(now.Causes, was.Causes) {
		w.update = now
		o.emit(cluster, new(now))
	}
}

func onItsWayToTheNode(sno kube.Reader) history.Update {
	for _, node := range machine.Nodes(sno) {
		stateroot := node.Annotations[machine.Stateroot]
		if node.Annotations[machine.SriovState] == machine.RebootRequired || stateroot == machine.BootingSeed || stateroot == machine.BootingOld {
			return history.Update{Stage: history.Rebooting, Object: history.RefOf(node)}
		}
		if update := dueFromItsPool(sno, node); update.Stage != "" {
			return update
		}
		if machine.AwaitingIOMMU(sno, node) != nil {
			return history.Update{Stage: history.Updating, Object: history.RefOf(node)}
		}
	}
	return history.Update{}
}

func dueFromItsPool(sno kube.Reader, node *kube.Object) history.Update {
	pool := machine.PoolOf(sno, node)
	if !pool.Live() {
		return history.Update{}
	}
	spec, notes := kube.As[api.MachinePoolSpec](pool.Spec), node.Annotations
	current, desired, target := notes[api.CurrentConfig], notes[api.DesiredConfig], spec.Configuration.Name
	switch {
	case notes[api.PostConfigAction] == machine.Rebooting && current != desired:
		return history.Update{Stage: history.Rebooting, Object: history.RefOf(pool)}
	case desired != "" && current != desired:
		return history.Update{Stage: history.Updating, Object: history.RefOf(pool)}
	case target == "" || current == target:
		return history.Update{}
	case spec.Paused:
		update := machine.UpdateOf(sno, node, target)
		return history.Update{Stage: history.Paused, Object: history.RefOf(pool), Reboots: update.Reboots, Causes: update.Causes()}
	}
	return history.Update{Stage: history.Updating, Object: history.RefOf(pool)}
}

// onItsWayToAPool compares the SNO with what its operators would make of it, whether or not they run.
func (o *Observer) onItsWayToAPool(sno kube.Reader) history.Update {
	now := o.clock.Now()
	work := tuned.WorkOn(sno, now)
	if writes := slices.Concat(work.Prompt, work.Tuned, machine.Generate(sno, o.plan.Rules.Admission, now)); len(writes) > 0 {
		return history.Update{Stage: history.Generating, Object: history.RefOf(writes[0].Object)}
	}
	for _, pool := range sno.List(api.MachineConfigPool, "") {
		if pool.Live() && !machine.Render(sno, pool).ShowsIn(sno, pool) {
			return history.Update{Stage: history.Rendering, Object: history.RefOf(pool)}
		}
	}
	return history.Update{}
}
