// Package lifecycle models the lifecycle agent, which upgrades an SNO by booting it into a seed image.
package lifecycle

import (
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const operatorPackage = "lifecycle-agent"

// Agent runs on each SNO, and does nothing until its operator is installed there.
var Agent = reconcile.Agent{Name: "lifecycle-agent", Start: func(env *reconcile.Env) []reconcile.Controller {
	a := &agent{Env: env}
	own := func(*kube.Object) kube.Key { return api.OwnImageUpgrade }
	return []reconcile.Controller{{Reconcile: a.sync, Watches: []reconcile.Watch{
		reconcile.Mapped(api.ImageBasedUpgrade, own).Where(reconcile.NotStatus),
		reconcile.Mapped(api.CSV, own).Where(func(c kube.Change) bool { return c.New != nil && runsOperator(c.New) }),
	}}}
}}

func runsOperator(csv *kube.Object) bool {
	return api.PackageOf(csv) == operatorPackage && api.PhaseOf(csv) == api.Succeeded
}

type agent struct {
	*reconcile.Env
	// rebooting: this process has asked for a reboot, which is therefore still to come.
	rebooting bool
}

// pass is one look at the ImageBasedUpgrade. It edits status, which is written at its end.
type pass struct {
	*agent
	object *kube.Object
	spec   *api.ImageUpgradeSpec
	status *api.ImageUpgradeStatus
	// boot, if set, follows the writing of the status.
	boot *boot
	// again asks for another pass, where no stage does.
	again time.Duration
}

func (a *agent) sync(key kube.Key) (time.Duration, error) {
	served := a.API.Lookup(api.ImageBasedUpgrade.APIVersion, api.ImageBasedUpgrade.Name) != nil
	if a.rebooting || !served || !slices.ContainsFunc(a.API.List(api.CSV, ""), runsOperator) {
		return 0, nil
	}
	object, err := a.upgrade(key)
	if err != nil {
		return 0, err
	}
	p := &pass{agent: a, object: object, spec: kube.As[api.ImageUpgradeSpec](object.Spec)}
	var again time.Duration
	var failure error
	status := kube.Edit(object.Status, func(status *api.ImageUpgradeStatus) {
		p.status = status
		status.Generation = object.Generation
		again, failure = p.advance()
		status.ValidNextStages = p.validNextStages()
	})
	if _, err := a.API.SetStatus(object, status); err != nil {
		return 0, err
	}
	if p.boot != nil {
		return 0, a.reboot(p.boot)
	}
	return again, failure
}

// upgrade returns the ImageBasedUpgrade, which it makes if there is none.
func (a *agent) upgrade(key kube.Key) (*kube.Object, error) {
	if object := a.API.Get(api.ImageBasedUpgrade, key); object != nil {
		return object, nil
	}
	return a.API.Create(api.ImageBasedUpgrade.New("", key.Name).WithSpec(kube.Of(api.ImageUpgradeSpec{Stage: api.StageIdle})))
}

func (p *pass) advance() (time.Duration, error) {
	if err := p.finishBoot(); err != nil {
		return 0, err
	}
	p.transition()
	switch p.status.Running() {
	case api.StagePrep:
		return p.prep(), nil
	case api.StageUpgrade:
		if p.afterPivot() {
			return p.postPivot()
		}
		return p.prePivot(), nil
	case api.StageRollback:
		p.rollback()
	case api.StageIdle:
		return p.cleanUp()
	}
	return p.again, nil
}
