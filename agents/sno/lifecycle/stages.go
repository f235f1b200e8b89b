package lifecycle

import (
	"cmp"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
)

const (
	inProgress        = "In progress"
	invalidTransition = "InvalidTransition"
)

func (p *pass) set(conditionType, status, reason, message string) {
	p.status.Conditions = p.status.Conditions.Set(p.Now(), conditionType, status, reason, message)
}

func (p *pass) progress(stage api.UpgradeStage, message string) {
	p.set(stage.InProgress(), api.True, api.StageRunning, message)
}

// fail gives the cause in the InProgress condition alone, as upstream does.
func (p *pass) fail(stage api.UpgradeStage, cause string) {
	p.set(stage.Completed(), api.False, api.StageFailed, string(stage)+" failed")
	p.set(stage.InProgress(), api.False, api.StageFailed, cause)
}

func (p *pass) complete(stage api.UpgradeStage, message string) {
	p.set(stage.InProgress(), api.False, api.StageCompleted, string(stage)+" completed")
	p.set(stage.Completed(), api.True, api.StageCompleted, message)
	p.editHistory(stage, func(h *api.StageHistory) { h.End = p.Now() })
}

func (p *pass) validNextStages() []api.UpgradeStage {
	s := p.status
	unfinished := func(stage api.UpgradeStage) bool { return s.Running() == stage || s.Failed(stage) }
	switch {
	case s.Running() == api.StageIdle, unfinished(api.StageRollback):
		return nil
	case unfinished(api.StageUpgrade) && p.afterPivot():
		return []api.UpgradeStage{api.StageRollback}
	case unfinished(api.StagePrep), unfinished(api.StageUpgrade):
		return []api.UpgradeStage{api.StageIdle}
	case s.Completed(api.StageUpgrade):
		return []api.UpgradeStage{api.StageIdle, api.StageRollback}
	case s.Completed(api.StagePrep):
		return []api.UpgradeStage{api.StageIdle, api.StageUpgrade}
	case s.Completed(api.StageIdle):
		return []api.UpgradeStage{api.StagePrep}
	}
	return []api.UpgradeStage{api.StageIdle}
}

// transition begins the stage that the spec names, unless that has run already.
func (p *pass) transition() {
	s, stage := p.status, cmp.Or(p.spec.Stage, api.StageIdle)
	if s.Running() == stage || s.Completed(stage) || s.Failed(stage) {
		return
	}
	// The CRD refuses any other, unless the object had no status yet.
	if !slices.Contains(p.validNextStages(), stage) {
		p.set(stage.InProgress(), api.False, invalidTransition, "Previous stage not succeeded")
		return
	}
	switch stage {
	case api.StageIdle:
		p.beginCleanUp()
		return
	case api.StagePrep:
		p.set(api.StageIdle.InProgress(), api.False, api.StageRunning, inProgress)
	case api.StageRollback:
		p.set(api.StageUpgrade.Completed(), api.False, api.StageFailed, "Rollback requested")
		p.set(api.StageUpgrade.InProgress(), api.False, api.StageFailed, "Rollback requested")
	}
	p.progress(stage, inProgress)
	s.History = append(slices.Clip(s.History), api.StageHistory{Stage: stage, Stretch: api.Stretch{Start: p.Now()}})
}

func (p *pass) beginCleanUp() {
	s, idle := p.status, api.StageIdle.InProgress()
	s.History = nil
	switch {
	case s.Conditions.Get(idle).Type == "":
		p.becomeIdle()
	case s.Completed(api.StageUpgrade), s.Completed(api.StageRollback):
		p.set(idle, api.False, api.StageFinalizing, api.StageFinalizing)
	default:
		p.set(idle, api.False, api.StageAborting, api.StageAborting)
	}
}

// cleanUp removes the stateroot that the node does not run. Only a finalize waits for health.
func (p *pass) cleanUp() (time.Duration, error) {
	idle := p.status.Conditions.Get(api.StageIdle.InProgress())
	if unwell := p.unhealthy(); idle.Reason == api.StageFinalizing && unwell != "" {
		p.set(idle.Type, api.False, idle.Reason, "Waiting for system to stabilize before finalize (idle) stage can continue: "+unwell)
		return healthPoll, nil
	}
	if left := p.Wait(api.OwnImageUpgrade, "cleanup", p.Takes(timing.Cleanup)); left > 0 {
		return left, nil
	}
	if err := p.forgetStateroot(); err != nil {
		return 0, err
	}
	p.becomeIdle()
	return 0, nil
}

func (p *pass) becomeIdle() {
	p.status.Conditions = nil
	p.set(api.StageIdle.Completed(), api.True, string(api.StageIdle), string(api.StageIdle))
}

func (p *pass) editHistory(stage api.UpgradeStage, edit func(*api.StageHistory)) {
	at := slices.IndexFunc(p.status.History, func(h api.StageHistory) bool { return h.Stage == stage })
	if at < 0 {
		return
	}
	p.status.History = slices.Clone(p.status.History)
	p.status.History[at].Phases = slices.Clone(p.status.History[at].Phases)
	edit(&p.status.History[at])
}

// begun reports whether a phase is in the history.
func (p *pass) begun(phase string) bool {
	return slices.ContainsFunc(p.status.History, func(h api.StageHistory) bool {
		return slices.ContainsFunc(h.Phases, func(other api.PhaseHistory) bool { return other.Phase == phase })
	})
}

// phaseLeft begins a phase if need be, and returns how long it has yet to run. The history is its only clock, so that
// it outlasts a restart.
func (p *pass) phaseLeft(stage api.UpgradeStage, phase string, hop timing.Hop) (left time.Duration) {
	p.editPhase(stage, phase, func(s *api.Stretch) { left = p.Left(s.Start.Add(p.Takes(hop, p.spec.Seed.Version))) })
	return left
}

func (p *pass) endPhase(stage api.UpgradeStage, phase string) {
	p.editPhase(stage, phase, func(s *api.Stretch) { s.End = cmp.Or(s.End, p.Now()) })
}

func (p *pass) editPhase(stage api.UpgradeStage, phase string, edit func(*api.Stretch)) {
	p.editHistory(stage, func(h *api.StageHistory) {
		at := slices.IndexFunc(h.Phases, func(other api.PhaseHistory) bool { return other.Phase == phase })
		if at < 0 {
			at = len(h.Phases)
			h.Phases = append(h.Phases, api.PhaseHistory{Phase: phase, Stretch: api.Stretch{Start: p.Now()}})
		}
		edit(&h.Phases[at].Stretch)
	})
}
