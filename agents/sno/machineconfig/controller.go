// Package machineconfig models the machine-config operator: the controllers that generate MachineConfigs, render each
// pool's configuration and hand it to nodes, and the daemon that applies it. Package machine says what comes of what.
package machineconfig

import (
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/kube"
)

// Controller is the machine-config controller of each SNO.
var Controller = reconcile.Agent{Name: "machine-config-controller", Start: startController}

// settle is how long the render and node controllers each let changes gather.
const settle = 5 * time.Second

type controller struct{ *reconcile.Env }

func startController(env *reconcile.Env) []reconcile.Controller {
	c := controller{env}
	pools := func(_ kube.Change, add func(kube.Key)) {
		for _, pool := range env.API.List(api.MachineConfigPool, "") {
			add(pool.Key())
		}
	}
	edited := reconcile.Watch{Kind: api.MachineConfigPool, Keys: pools}.Where(reconcile.NotStatus)
	return []reconcile.Controller{
		{Reconcile: reconcile.Once(c.generate), Watches: generatorWatches},
		{Reconcile: c.render, Watches: []reconcile.Watch{
			reconcile.Self(api.MachineConfigPool), {Kind: api.MachineConfig, Keys: pools}, {Kind: api.ClusterVersion, Keys: pools},
		}},
		{Reconcile: c.roll, Watches: []reconcile.Watch{edited, {Kind: api.Node, Keys: pools}}},
	}
}

var generatorWatches = func() (watches []reconcile.Watch) {
	for _, kind := range machine.Sources {
		watches = append(watches, reconcile.Whole(kind))
	}
	return append(watches, reconcile.Whole(api.MachineConfig), reconcile.Whole(api.MachineConfigPool).Where(reconcile.NotStatus))
}()

func (c controller) generate(kube.Key) error {
	return machine.Generate(c.API, c.Admission, c.Now()).Send(c.API)
}

func (c controller) render(key kube.Key) (time.Duration, error) {
	const purpose = "render"
	pool := c.API.Get(api.MachineConfigPool, key)
	if !pool.Live() {
		c.StopWaiting(key, purpose)
		return 0, nil
	}
	rendering := machine.Render(c.API, pool)
	if rendering.ShowsIn(c.API, pool) {
		c.StopWaiting(key, purpose)
		return 0, nil
	}
	if left := c.Wait(key, purpose, settle); left > 0 {
		return left, nil
	}
	if rendering.Fault == nil {
		var err error
		if pool, err = c.adopt(pool, rendering); err != nil {
			return 0, err
		}
	}
	complaint := rendering.Complaint(pool)
	if complaint == "" && !kube.As[api.MachinePoolStatus](pool.Status).Conditions.IsTrue(machine.RenderDegraded) {
		return 0, nil
	}
	return 0, reconcile.Err(c.API.SetStatus(pool, kube.Edit(pool.Status, func(s *api.MachinePoolStatus) {
		s.Conditions = c.withDegraded(s.Conditions.Set(c.Now(), machine.RenderDegraded, api.StatusOf(complaint != ""), "", complaint))
	})))
}

// adopt stores the rendered MachineConfig, and only then names it in the pool.
func (c controller) adopt(pool *kube.Object, rendering machine.Rendering) (*kube.Object, error) {
	var writes machine.Writes
	writes.Ensure(c.API, api.MachineConfig, rendering.Config)
	if err := writes.Send(c.API); err != nil {
		return nil, err
	}
	return c.API.Save(pool, pool.WithSpec(kube.Edit(pool.Spec, func(s *api.MachinePoolSpec) { s.Configuration = rendering.Configuration })))
}

func (c controller) withDegraded(conditions api.Conditions) api.Conditions {
	degraded := conditions.IsTrue(machine.RenderDegraded) || conditions.IsTrue(machine.NodeDegraded)
	return conditions.Set(c.Now(), machine.Degraded, api.StatusOf(degraded), "", "")
}
