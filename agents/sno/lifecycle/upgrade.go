package lifecycle

import (
	"cmp"
	"fmt"
	"time"

	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/input/plan"
)

const (
	prePivotPhase  = "PrePivot"
	postPivotPhase = "PostPivot"
)

// The three ways in which an upgrade rolls back by itself. An annotation turns each off.
const (
	onReconfiguration = "post-reboot-config"
	onCompletion      = "upgrade-completion"
	onTimeout         = "init-monitor"
)

func (p *pass) rollsBack(way string) bool {
	return p.object.Annotations["auto-rollback-on-failure.lca.openshift.io/"+way] != "Disabled"
}

// monitorTimeout is how long after the pivot the upgrade must be complete.
func (p *pass) monitorTimeout() time.Duration {
	return cmp.Or(time.Duration(p.spec.AutoRollback.TimeoutSeconds)*time.Second, 30*time.Minute)
}

func (p *pass) timedOut() string {
	return fmt.Sprintf("Rollback due to LCA Init Monitor timeout, after %s", p.monitorTimeout())
}

func (p *pass) prePivot() time.Duration {
	const stage = api.StageUpgrade
	if unwell := p.unhealthy(); unwell != "" {
		p.progress(stage, "Waiting for system to stabilize before Upgrade (pre-pivot) stage can continue: "+unwell)
		return healthPoll
	}
	if left := p.phaseLeft(stage, prePivotPhase, timing.PrePivot); left > 0 {
		p.progress(stage, "Backing up Application Data")
		return left
	}
	if _, err := p.extraManifests(); err != nil {
		p.fail(stage, err.Error())
		return 0
	}
	p.endPhase(stage, prePivotPhase)
	p.progress(stage, inProgress)
	p.boot = p.pivot()
	return 0
}

// pivot returns the boot into the seed. If that fails before the cluster answers, nobody sees the seed run,
// so the node is away until it is back in its old system.
func (p *pass) pivot() *boot {
	b := &boot{into: machine.BootingSeed, takes: p.Takes(timing.Pivot, p.spec.Seed.Version), disk: p.oldSystem()}
	broken := p.World.Has(plan.UpgradeFailed, p.Cluster)
	switch {
	case broken && p.rollsBack(onReconfiguration) && b.takes < p.monitorTimeout():
		b.disk.RolledBack = "Rollback due to postpivot failure: failed to reconfigure the cluster"
	case (broken || b.takes >= p.monitorTimeout()) && p.rollsBack(onTimeout):
		b.disk.RolledBack, b.takes = p.timedOut(), p.monitorTimeout()
	default:
		return b
	}
	b.takes += p.Takes(timing.Rollback, p.spec.Seed.Version)
	return b
}

func (p *pass) postPivot() (time.Duration, error) {
	const stage = api.StageUpgrade
	untilTimeout := p.Left(p.disk().PivotedAt.Add(p.monitorTimeout()))
	if untilTimeout == 0 && p.rollsBack(onTimeout) {
		p.rollBackFor(p.timedOut())
		return 0, nil
	}
	left := p.phaseLeft(stage, postPivotPhase, timing.PostPivot)
	if unwell := p.unhealthy(); unwell != "" {
		p.progress(stage, "Waiting for system to stabilize: "+unwell)
		return healthPoll, nil
	}
	if left > 0 {
		p.progress(stage, "Restoring Application Data")
		return left, nil
	}
	step, cause, err := p.restore()
	switch {
	case err != nil:
		p.progress(stage, fmt.Sprintf("Applying Config Manifests: Failure occurred: %v", err))
		return healthPoll, nil
	case cause == "":
		p.endPhase(stage, postPivotPhase)
		p.complete(stage, "Upgrade completed")
	case p.rollsBack(onCompletion):
		p.rollBackFor(fmt.Sprintf("Rollback due to %s: %s", step, cause))
	default:
		p.fail(stage, cause)
	}
	return 0, nil
}

// restore applies what was exported. It returns the step that failed for good, with the cause.
func (p *pass) restore() (step, cause string, err error) {
	cause, err = p.apply(p.policyManifests())
	if cause != "" || err != nil {
		return "failure applying policy manifests", cause, err
	}
	objects, _ := p.extraManifests() // they were read before the pivot
	cause, err = p.apply(objects)
	if cause != "" || err != nil {
		return "failure applying config manifests", cause, err
	}
	if p.World.Has(plan.UpgradeFailed, p.Cluster) {
		return "restore failure", "Failed restore CRs: acm-klusterlet", nil
	}
	return "", "", nil
}

// rollBackFor boots the old system. The cause, if there is one, is what the upgrade then says of its failure.
func (p *pass) rollBackFor(cause string) {
	p.boot = &boot{into: machine.BootingOld, takes: p.Takes(timing.Rollback, p.spec.Seed.Version), disk: p.disk()}
	p.boot.disk.RolledBack = cause
}

func (p *pass) rollback() {
	if !p.afterPivot() {
		p.complete(api.StageRollback, "Rollback completed")
		return
	}
	p.progress(api.StageRollback, "Completing rollback")
	p.rollBackFor("")
}
