package machineconfig

import (
	"fmt"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/kube"
)

func (c controller) nodesOf(pool *kube.Object) []*kube.Object {
	return slices.DeleteFunc(machine.Nodes(c.API), func(node *kube.Object) bool {
		own := machine.PoolOf(c.API, node)
		return own == nil || own.Name != pool.Name
	})
}

// roll hands a pool's configuration to its nodes, and sums up how they stand.
func (c controller) roll(key kube.Key) (left time.Duration, err error) {
	const purpose = "roll"
	pool := c.API.Get(api.MachineConfigPool, key)
	if !pool.Live() {
		return 0, nil
	}
	spec, nodes := kube.As[api.MachinePoolSpec](pool.Spec), c.nodesOf(pool)
	for i, node := range nodes {
		if !isDue(node, spec) {
			continue
		}
		left = c.Wait(key, purpose, settle)
		if left > 0 {
			return left, nil
		}
		var updated *kube.Object
		if updated, err = c.API.Update(node.WithAnnotations(map[string]string{api.DesiredConfig: spec.Configuration.Name})); err == nil {
			nodes[i] = updated
		}
	}
	c.StopWaiting(key, purpose)
	if _, statusErr := c.API.SetStatus(pool, kube.Edit(pool.Status, func(s *api.MachinePoolStatus) { c.summarize(s, spec, nodes) })); statusErr != nil {
		return 0, statusErr
	}
	return 0, err
}

// isDue reports whether a node is to be given its pool's configuration now. One that is at work gets it afterwards.
func isDue(node *kube.Object, pool *api.MachinePoolSpec) bool {
	target := pool.Configuration.Name
	return !pool.Paused && target != "" && node.Annotations[api.DesiredConfig] != target && node.Annotations[api.DaemonState] != machine.Working
}

func (c controller) summarize(s *api.MachinePoolStatus, spec *api.MachinePoolSpec, nodes []*kube.Object) {
	s.Machines, s.Updated, s.Unavailable, s.Degraded = len(nodes), 0, 0, 0
	complaint := ""
	for _, node := range nodes {
		switch notes := node.Annotations; {
		case machine.Failed(node):
			s.Degraded++
			complaint = fmt.Sprintf("Node %s is reporting: %.300q", node.Name, notes[api.DaemonReason])
		case notes[api.DaemonState] != machine.Done || notes[api.CurrentConfig] != notes[api.DesiredConfig]:
			s.Unavailable++
		case notes[api.CurrentConfig] == spec.Configuration.Name:
			s.Updated++
		}
	}
	s.Ready = s.Updated
	updated := s.Updated == s.Machines
	if updated {
		s.Configuration = spec.Configuration
	}
	s.Conditions = s.Conditions.
		Set(c.Now(), "Updated", api.StatusOf(updated), "", "").
		Set(c.Now(), "Updating", api.StatusOf(!updated && !spec.Paused), "", "")
	if !s.Conditions.IsTrue(machine.RenderDegraded) {
		s.Conditions = s.Conditions.Set(c.Now(), machine.RenderDegraded, api.False, "", "")
	}
	s.Conditions = c.withDegraded(s.Conditions.Set(c.Now(), machine.NodeDegraded, api.StatusOf(s.Degraded > 0), "", complaint))
}
