package clusterversion

import (
	"fmt"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/stock"
)

// lookAgain is how often it looks at what it waits for.
const lookAgain = 30 * time.Second

// work takes the release that was accepted further. machine-config is the last operator, and reboots the node.
func (p pass) work() (time.Duration, error) {
	if !p.status.UnderWay() {
		return 0, nil
	}
	if p.status.History[0].Started > p.Now() { // it comes from a real cluster, whose calendar is another
		p.status.History = slices.Clone(p.status.History)
		p.status.History[0].Started = p.Now()
	}
	entry := p.status.History[0]
	if left := p.Left(entry.Started.Add(p.Takes(timing.PlatformUpgrade, entry.Version))); left > 0 {
		p.working("110 of 903 done (12% complete), waiting on etcd, kube-apiserver")
		return left, nil
	}
	if p.World.Has(plan.UpgradeFailed, p.Cluster) {
		p.failing("kube-apiserver", "ClusterOperatorNotAvailable", "is not available")
		return 0, nil
	}
	if p.heldByOperator() {
		return lookAgain, nil
	}
	if err := machine.UpdateOS(p.API, p.object, entry.Version).Send(p.API); err != nil {
		return 0, err
	}
	if !machine.NodesAreCurrent(p.API) {
		p.working("774 of 903 done (85% complete), waiting on machine-config")
		return lookAgain, nil
	}
	if err := stock.Upgraded(p.API, entry.Version).Send(p.API); err != nil {
		return 0, err
	}
	p.complete()
	return 0, nil
}

// heldByOperator reports whether an operator is unwell, and says so. A pool speaks for machine-config.
func (p pass) heldByOperator() bool {
	for _, operator := range p.API.List(api.ClusterOperator, "") {
		switch conditions := api.ConditionsOf(operator); {
		case conditions.Get(available).Status == api.False:
			p.failing(operator.Name, "ClusterOperatorNotAvailable", "is not available")
			return true
		case conditions.IsTrue(machine.Degraded):
			p.failing(operator.Name, "ClusterOperatorDegraded", "is degraded")
			return true
		}
	}
	for _, node := range machine.Nodes(p.API) {
		if api.ConditionsOf(machine.PoolOf(p.API, node)).IsTrue(machine.Degraded) {
			p.failing("machine-config", "ClusterOperatorDegraded", "is degraded")
			return true
		}
	}
	return false
}

func (p pass) working(progress string) {
	p.set(api.VersionFailing, api.False, "", "")
	p.set(api.Progressing, api.True, "", fmt.Sprintf("Working towards %s: %s", p.status.Desired.Version, progress))
}

func (p pass) failing(operator, reason, state string) {
	p.set(api.VersionFailing, api.True, reason, fmt.Sprintf("Cluster operator %s %s", operator, state))
	p.set(api.Progressing, api.True, reason, fmt.Sprintf("Unable to apply %s: the cluster operator %s %s", p.status.Desired.Version, operator, state))
}

func (p pass) complete() {
	p.status.History = slices.Clone(p.status.History)
	entry := &p.status.History[0]
	entry.State, entry.Completed = api.UpdateCompleted, p.Now()
	p.set(available, api.True, "", "Done applying "+entry.Version)
	p.set(api.VersionFailing, api.False, "", "")
	p.set(api.Progressing, api.False, "", "Cluster version is "+entry.Version)
}
