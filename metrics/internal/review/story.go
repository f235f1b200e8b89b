package review

import (
	"cmp"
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
	for _, event := range eventsOf(run, record) {
		event.Text = unique.Make(diagnose.ReplaceName(event.Text, head.Cluster)).Value()
		story.Timeline = append(story.Timeline, event)
	}
}

func eventsOf(run *judge.Run, record history.Record) []result.Event {
	if refused, is := record.(*history.Refused); is {
		return refusalEvents(run, refused)
	}
	text, minor := describe(run, record)
	if text == "" {
		return nil
	}
	return []result.Event{{At: record.Head().T.Seconds(), Text: text, Minor: minor}}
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

func finishStory(story *result.Story, run *judge.Run, c *judge.Cluster) {
	if c.LeaseLapsed() {
		story.Timeline = append(story.Timeline, result.Event{At: c.Lease.Renewed.Seconds(), Text: "Lease: renewed for the last time"})
	}
	slices.SortStableFunc(story.Timeline, func(a, b result.Event) int { return cmp.Compare(a.At, b.At) })
	story.InstallReason = c.Installer.Reason
	story.Arrived, story.InstallBegan = judge.Seconds(c.Arrived), judge.Seconds(c.Episode(judge.Install).Start)
	story.Installed, story.Joined = judge.Seconds(c.Installed()), judge.Seconds(c.Joined())
	story.Gone = judge.Seconds(c.Episode(judge.Removal).End)
	story.UpgradeStarted, story.UpgradeEnded = result.Never, result.Never
	if rollout := c.Automatic(); rollout != nil {
		story.UpgradeStarted, story.UpgradeEnded, story.UpgradeState = judge.Seconds(rollout.Start), judge.Seconds(rollout.End), rollout.CGU.State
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
