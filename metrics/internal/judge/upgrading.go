package judge

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// Upgrading is what a cluster's own objects have said of its upgrades, in order.
type Upgrading struct {
	Platforms []*history.Platform
	Stages    []*history.ImageUpgrade
	Operators []*history.OperatorUpgrade
	// installedAt is the version that it was installed with.
	installedAt string
}

// RecordsUpgrades reports whether the history has them.
func (run *Run) RecordsUpgrades() bool { return run.Header.Edition >= 3 }

// Platform returns how the cluster's ClusterVersion stands.
func (u *Upgrading) Platform() history.Platform {
	if len(u.Platforms) == 0 {
		return history.Platform{State: history.Complete, Version: u.installedAt}
	}
	return *u.Platforms[len(u.Platforms)-1]
}

// Stage returns the latest stage of its ImageBasedUpgrade. It has no State if the cluster has none.
func (u *Upgrading) Stage() history.ImageUpgrade {
	if len(u.Stages) == 0 {
		return history.ImageUpgrade{}
	}
	return *u.Stages[len(u.Stages)-1]
}

// FailedStage returns the last stage that failed, unless it has succeeded since; or nil. An abort does not make up for one.
func (u *Upgrading) FailedStage() (failed *history.ImageUpgrade) {
	for _, s := range u.Stages {
		switch {
		case s.State == history.Failed:
			failed = s
		case s.State == history.Complete && failed != nil && s.Stage == failed.Stage:
			failed = nil
		}
	}
	return failed
}

// atWork reports whether an upgrade is under way on the cluster, or has been asked for and not answered.
func (u *Upgrading) atWork() bool {
	moving := []string{history.Waiting, history.Running}
	return slices.Contains(moving, u.Platform().State) || slices.Contains(moving, u.Stage().State)
}

func (c *Cluster) addUpgrading(record history.Record) {
	if c.atWork() {
		c.run.upgrading--
	}
	switch r := record.(type) {
	case *history.Platform:
		c.Platforms = append(c.Platforms, r)
	case *history.ImageUpgrade:
		c.Stages = append(c.Stages, r)
	case *history.OperatorUpgrade:
		c.Operators = append(c.Operators, r)
	}
	if c.atWork() {
		c.run.upgrading++
	}
	// A cluster that has failed holds no run up, and may only just be back from its reboot.
	if c.FailedStage() != nil {
		c.run.progress.HoldsUntil = max(c.run.progress.HoldsUntil, record.Head().T+ShortestHold)
	}
}

// PlatformAsked returns when the cluster was last asked for another release, or Unset.
func (u *Upgrading) PlatformAsked() history.Time {
	asked := Unset
	for _, p := range slices.Backward(u.Platforms) {
		if p.Target != u.Platform().Target {
			break
		}
		asked = p.T
	}
	return asked
}

// PlatformAskedIn returns the first request for a release during a rollout, or nil; and when that release was reached, or Unset.
func (u *Upgrading) PlatformAskedIn(e *Episode) (asked *history.Platform, reached history.Time) {
	for _, p := range u.Platforms {
		switch {
		case asked == nil && p.State == history.Waiting && e.Covers(p.T):
			asked = p
		case asked != nil && p.State == history.Complete && p.Version != asked.Version:
			return asked, p.T
		}
	}
	return asked, Unset
}

// StageAsked returns when the stage that a record is about began.
func (u *Upgrading) StageAsked(record *history.ImageUpgrade) history.Time {
	asked := record.T
	for _, s := range slices.Backward(u.Stages[:slices.Index(u.Stages, record)]) {
		if s.Stage != record.Stage {
			break
		}
		asked = s.T
	}
	return asked
}

// StageFailedDuring returns the first failure of a stage that began in a rollout's turn, or nil.
func (u *Upgrading) StageFailedDuring(e *Episode) *history.ImageUpgrade {
	for _, s := range u.Stages {
		if s.State == history.Failed && e.Covers(u.StageAsked(s)) {
			return s
		}
	}
	return nil
}

// FailureDuring returns what the cluster said of an upgrade that failed, or was refused, in a rollout's turn; or "".
func (u *Upgrading) FailureDuring(e *Episode) string {
	if failed := u.StageFailedDuring(e); failed != nil {
		return failed.Message
	}
	for _, p := range u.Platforms {
		if p.Message != "" && e.Covers(p.T) {
			return p.Message
		}
	}
	return ""
}

// AwaitsStage reports whether an unmet policy only informs, and sets a stage of an image-based upgrade or holds just
// what one needs. All stages but one are unmet at any time, so such a policy counts only while a CGU is at it.
func (c *Cluster) AwaitsStage(p *Policy) bool {
	root := c.run.Roots[p.Name]
	if root == nil || root.Enforced || p.States[history.AtRoot] != api.NonCompliant {
		return false
	}
	passedOver := func(e *Episode) bool { return e.End != Unset && e.User != nil && e.User.Manages(p.Name) }
	if p.MetAt == 0 && c.AnyRollout(passedOver) {
		return false
	}
	forOthers := func(object history.Ref) bool { return !slices.Contains(c.run.stageNeeds, object) }
	return root.Stage != "" || root.Wave == "" && root.Objects != nil && !slices.ContainsFunc(root.Objects, forOthers)
}

// skipSlack is how long after a CGU's end OLM may take to answer what that CGU changed.
const skipSlack = 15 * Minute

// SkippedBy returns the user's CGU that reported success for the Subscription's policy, and left its upgrade
// unapproved; or nil.
func (c *Cluster) SkippedBy(s *history.Subscription) (*UserCGU, *Episode) {
	if s.Installed == "" || s.Plan != api.RequiresApproval || s.Pinned || !c.run.RecordsUpgrades() {
		return nil, nil
	}
	e := c.lastToEnforce(s)
	if e == nil {
		return nil, nil
	}
	return e.User, e
}

// lastToEnforce returns the last rollout by a user's CGU that lists a Subscription's policy, if that succeeded and
// the Subscription has stood as it does since then; or nil.
func (c *Cluster) lastToEnforce(s *history.Subscription) *Episode {
	wanting := c.Wanting(s.Object)
	for _, e := range slices.Backward(c.Episodes) {
		if e.User == nil || !slices.ContainsFunc(wanting, e.User.Manages) || e.Outcome == Dropped && e.End == Unset {
			continue
		}
		if e.End == Unset || s.Since > e.End+skipSlack {
			break
		}
		return e
	}
	return nil
}

// PlatformSpan returns the first platform upgrade that began within a stretch of time. Its ends are Unset until they come.
func (u *Upgrading) PlatformSpan(within Span) Span {
	span, target := Span{Unset, Unset}, ""
	for _, p := range u.Platforms {
		switch {
		case span.Start == Unset && p.State == history.Running && within.holds(p.T):
			span.Start, target = p.T, p.Target
		case span.Start != Unset && p.Version == target:
			span.End = p.T
			return span
		}
	}
	return span
}

// StageSpan returns the first run of a stage that began within a stretch of time. One that failed has no End.
func (u *Upgrading) StageSpan(stage api.UpgradeStage, within Span) Span {
	span := Span{Unset, Unset}
	for _, s := range u.Stages {
		own := s.Stage == string(stage)
		switch {
		case span.Start == Unset && own && within.holds(s.T):
			span.Start = s.T
		case span.Start != Unset && own && s.State == history.Complete:
			span.End = s.T
			return span
		case span.Start != Unset && (!own || s.State == history.Failed):
			return span
		}
	}
	return span
}

// OperatorSpan returns when the first operator upgrade within a stretch of time began, and when the last ended.
func (u *Upgrading) OperatorSpan(within Span) Span {
	span := Span{Unset, Unset}
	for _, o := range u.Operators {
		if !within.holds(o.Made) {
			continue
		}
		if span.Start == Unset || o.Made < span.Start {
			span.Start = o.Made
		}
		span.End = o.T
	}
	return span
}

func (s Span) holds(t history.Time) bool {
	return s.Start != Unset && s.Start <= t && (s.End == Unset || t <= s.End)
}
