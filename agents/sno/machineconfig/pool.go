// Package machineconfig models the machine-config operator: the controller that renders each
// pool's configuration and hands it to nodes, and the daemon that applies it and reboots.
package machineconfig

import (
	"fmt"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Controller is the render and node controllers of each SNO.
var Controller = reconcile.Agent{Name: "machine-config-controller", Start: startController}

// settle is how long each of the two controllers lets changes gather.
const settle = 5 * time.Second

type controller struct{ *reconcile.Env }

func startController(env *reconcile.Env) []reconcile.Controller {
	c := controller{env}
	pools := func(_ kube.Change, add func(kube.Key)) {
		for _, pool := range env.API.List(api.MachineConfigPool, "") {
			add(pool.Key())
		}
	}
	edited := reconcile.Self(api.MachineConfigPool).Where(reconcile.NotStatus)
	return []reconcile.Controller{
		{Reconcile: c.render, Watches: []reconcile.Watch{edited, {Kind: api.MachineConfig, Keys: pools}}},
		{Reconcile: c.roll, Watches: []reconcile.Watch{edited, {Kind: api.Node, Keys: pools}}},
	}
}

func (c controller) render(key kube.Key) (time.Duration, error) {
	pool := c.API.Get(api.MachineConfigPool, key)
	if !pool.Live() {
		return 0, nil
	}
	rendered := api.Render(pool, c.API.List(api.MachineConfig, ""))
	if rendered.Name == kube.As[api.MachinePoolSpec](pool.Spec).Configuration.Name {
		return 0, nil
	}
	if left := c.Wait(key, "render", settle); left > 0 {
		return left, nil
	}
	if err := c.API.Ensure(api.MachineConfig.New("", rendered.Name)); err != nil {
		return 0, err
	}
	return 0, reconcile.Err(c.API.Update(pool.WithSpec(kube.Edit(pool.Spec, func(s *api.MachinePoolSpec) { s.Configuration = rendered }))))
}

func (c controller) nodesOf(pool *kube.Object) []*kube.Object {
	return slices.DeleteFunc(c.API.List(api.Node, ""), func(node *kube.Object) bool { return !api.InPool(pool, node.Labels) })
}

func (c controller) roll(key kube.Key) (left time.Duration, err error) {
	pool := c.API.Get(api.MachineConfigPool, key)
	if !pool.Live() {
		return 0, nil
	}
	spec, nodes := kube.As[api.MachinePoolSpec](pool.Spec), c.nodesOf(pool)
	for i, node := range nodes {
		if spec.Paused || node.Annotations[api.DesiredConfig] == spec.Configuration.Name || node.Annotations[api.DaemonState] == working {
			continue
		}
		if left = c.Wait(key, "roll", settle); left > 0 {
			return left, nil
		}
		var updated *kube.Object
		if updated, err = c.API.Update(node.WithAnnotations(map[string]string{api.DesiredConfig: spec.Configuration.Name})); err == nil {
			nodes[i] = updated
		}
	}
	if _, statusErr := c.API.SetStatus(pool, kube.Edit(pool.Status, func(s *api.MachinePoolStatus) { c.summarize(s, spec, nodes) })); statusErr != nil {
		return 0, statusErr
	}
	return 0, err
}

func (c controller) summarize(s *api.MachinePoolStatus, spec *api.MachinePoolSpec, nodes []*kube.Object) {
	s.Machines, s.Updated, s.Unavailable, s.Degraded = len(nodes), 0, 0, 0
	complaint := ""
	for _, node := range nodes {
		switch notes := node.Annotations; {
		case notes[api.DaemonState] == degraded:
			s.Degraded++
			complaint = fmt.Sprintf("Node %s is reporting: %.300q", node.Name, notes[api.DaemonReason])
		case notes[api.DaemonState] != done || notes[api.CurrentConfig] != notes[api.DesiredConfig]:
			s.Unavailable++
		case notes[api.CurrentConfig] == spec.Configuration.Name:
			s.Updated++
		}
	}
	updated := s.Updated == s.Machines
	if s.Ready = s.Updated; updated {
		s.Configuration = spec.Configuration
	}
	s.Conditions = s.Conditions.
		Set(c.Now(), "Updated", api.StatusOf(updated), "", "").
		Set(c.Now(), "Updating", api.StatusOf(!updated && !spec.Paused), "", "").
		Set(c.Now(), "RenderDegraded", api.False, "", "").
		Set(c.Now(), "NodeDegraded", api.StatusOf(s.Degraded > 0), "", complaint).
		Set(c.Now(), "Degraded", api.StatusOf(s.Degraded > 0), "", "")
}
