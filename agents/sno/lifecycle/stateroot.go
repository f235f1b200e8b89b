package lifecycle

import (
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
)

// diskAnnotation holds a disk on the Node, for an agent remembers nothing over a reboot.
const diskAnnotation = machine.Stateroot + "-old"

// disk is what the old stateroot keeps while the node runs the seed.
type disk struct {
	system
	PivotedAt clock.Time `json:"pivotedAt"`
	// RolledBack is why the node went back to it unasked.
	RolledBack string `json:"rolledBack,omitempty"`
}

// system is what a ClusterVersion says in one stateroot and not in the other.
type system struct {
	DesiredUpdate *api.DesiredUpdate   `json:"desiredUpdate,omitempty"`
	Desired       api.OpenShiftRelease `json:"desired"`
	History       []api.UpdateEntry    `json:"history"`
}

// boot is a reboot into one of the stateroots.
type boot struct {
	into  string
	takes time.Duration
	disk  disk
}

// node returns the SNO's only one, or an empty object.
func (a *agent) node() *kube.Object {
	if nodes := a.API.List(api.Node, ""); len(nodes) > 0 {
		return nodes[0]
	}
	return api.Node.New("", a.Cluster)
}

func (a *agent) afterPivot() bool { return a.node().Annotations[machine.Stateroot] == machine.OnSeed }

func (a *agent) disk() disk {
	return *kube.As[disk](kube.OfText([]byte(a.node().Annotations[diskAnnotation])))
}

func (a *agent) oldSystem() disk {
	old := disk{PivotedAt: a.Now()}
	if version := a.API.Get(api.ClusterVersion, api.OwnVersion); version != nil {
		status := kube.As[api.VersionStatus](version.Status)
		old.system = system{kube.As[api.VersionSpec](version.Spec).DesiredUpdate, status.TakenOn(), status.History}
	}
	return old
}

func (a *agent) reboot(b *boot) error {
	notes := map[string]string{machine.Stateroot: b.into, diskAnnotation: string(kube.Of(b.disk).JSON())}
	if _, err := a.API.Update(a.node().WithAnnotations(notes)); err != nil {
		return err
	}
	a.rebooting = true
	a.World.Reboot(a.Cluster, max(time.Second, b.takes))
	return nil
}

func (a *agent) markStateroot(value string) error {
	node := a.node()
	_, err := a.API.Save(node, node.WithAnnotations(map[string]string{machine.Stateroot: value}))
	return err
}

func (a *agent) forgetStateroot() error {
	node := a.node()
	next := node.Copy()
	next.Annotations = kube.Without(node.Annotations, machine.Stateroot, diskAnnotation)
	_, err := a.API.Save(node, next)
	return err
}

// finishBoot gives the cluster the version of the stateroot that it has booted.
func (p *pass) finishBoot() error {
	booted := p.node().Annotations[machine.Stateroot]
	if booted != machine.BootingSeed && booted != machine.BootingOld {
		return nil
	}
	old := p.disk()
	if booted == machine.BootingSeed && old.RolledBack == "" {
		if err := p.run(p.seed()); err != nil {
			return err
		}
		return p.markStateroot(machine.OnSeed)
	}
	if err := p.markStateroot(machine.BootingOld); err != nil {
		return err
	}
	if err := p.run(old.system); err != nil {
		return err
	}
	// The disk is forgotten only once the status has its failure, so that a write that fails cannot start the upgrade again.
	if old.RolledBack != "" && !p.status.Failed(api.StageUpgrade) {
		p.fail(api.StageUpgrade, old.RolledBack)
		p.again = time.Second
		return nil
	}
	return p.forgetStateroot()
}

// seed has a history of its own install alone.
func (p *pass) seed() system {
	release := api.OpenShiftRelease{Version: p.spec.Seed.Version, Image: stock.ReleaseImage(p.spec.Seed.Version)}
	return system{Desired: release, History: []api.UpdateEntry{{OpenShiftRelease: release, State: api.UpdateCompleted, Started: p.Now(), Completed: p.Now()}}}
}

func (a *agent) run(s system) error {
	version := a.API.Get(api.ClusterVersion, api.OwnVersion)
	if version == nil {
		return nil
	}
	version, err := a.API.Save(version, version.WithSpec(kube.Edit(version.Spec, func(spec *api.VersionSpec) { spec.DesiredUpdate = s.DesiredUpdate })))
	if err != nil {
		return err
	}
	if _, err := a.API.SetStatus(version, kube.Edit(version.Status, func(status *api.VersionStatus) {
		if status.Desired != s.Desired {
			status.Conditions = status.Conditions.Without(api.ReleaseAccepted).
				Set(a.Now(), "Available", api.True, "", "Done applying "+s.Desired.Version).
				Set(a.Now(), api.Progressing, api.False, "", "Cluster version is "+s.Desired.Version)
		}
		status.Desired, status.History = s.Desired, s.History
	})); err != nil {
		return err
	}
	return stock.Upgraded(a.API, s.Desired.Version).Send(a.API)
}
