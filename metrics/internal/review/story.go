package review

import (
	"slices"
	"strings"
	"unique"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/diagnose"
	"github.com/snosim/snosim/metrics/internal/judge"
)

var instanceConditions = []string{"", "ClusterInstanceValidated", "RenderedTemplates", "RenderedTemplatesValidated", "RenderedTemplatesApplied", "Provisioned"}

func newStory(c *judge.Cluster) result.Story {
	story := result.Story{Install: c.Method, Booted: result.Never, UpgradeCreated: result.Never}
	for step := range story.Instance {
		story.Instance[step] = result.Never
	}
	return story
}

func narrate(story *result.Story, run *judge.Run, record history.Record) {
	head := record.Head()
	if t := milestone(story, record); t != nil && *t == result.Never {
		*t = head.T.Seconds()
	}
	if text, minor := describe(run, record); text != "" {
		text = unique.Make(diagnose.ReplaceName(text, head.Cluster)).Value()
		story.Timeline = append(story.Timeline, result.Event{At: head.T.Seconds(), Text: text, Minor: minor})
	}
}

// milestone returns the time in the story that a record marks, or nil.
func milestone(story *result.Story, record history.Record) *float64 {
	switch r := record.(type) {
	case *history.Instance:
		if step := slices.Index(instanceConditions, r.Condition); step >= 0 && r.Status != api.False {
			return &story.Instance[step]
		}
	case *history.Install:
		if inProgress(r) {
			return &story.Booted
		}
	case *history.CGU:
		if r.Object.Name == r.Cluster {
			return &story.UpgradeCreated
		}
	}
	return nil
}

func seconds(t history.Time) float64 {
	if t == judge.Unset {
		return result.Never
	}
	return t.Seconds()
}

func finishStory(story *result.Story, run *judge.Run, c *judge.Cluster) {
	story.InstallReason = c.Installer.Reason
	story.Arrived, story.InstallBegan = seconds(c.Arrived), seconds(c.Episode(judge.Install).Start)
	story.Installed, story.Joined = seconds(c.Installed()), seconds(c.Joined())
	story.UpgradeStarted, story.UpgradeEnded = result.Never, result.Never
	if rollout := c.Automatic(); rollout != nil {
		story.UpgradeStarted, story.UpgradeEnded, story.UpgradeState = seconds(rollout.Start), seconds(rollout.End), rollout.CGU.State
	}
	byName := slices.SortedFunc(slices.Values(c.Policies), func(a, b *judge.Policy) int { return strings.Compare(a.Name, b.Name) })
	for _, p := range byName {
		if p.Present[history.AtReplica] && run.Defined[p.Name] != nil {
			story.Policies = append(story.Policies, policyRow(run, p))
		}
		for _, m := range p.Probe.Mismatches {
			story.Differences = append(story.Differences, p.Name+": "+m.String())
		}
	}
}

func policyRow(run *judge.Run, p *judge.Policy) result.PolicyRow {
	row := result.PolicyRow{Name: p.Name, Remediation: "inform", Age: (run.Now - p.ReplicatedAt).Seconds()}
	if run.Defined[p.Name].Enforced {
		row.Remediation = "enforce"
	}
	for hop, state := range p.States {
		row.States[hop] = string(state)
	}
	return row
}
