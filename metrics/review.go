package metrics

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unique"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// Review judges a saved history again, and keeps what the reports show. It is for snosim's own packages.
func Review(file *history.File) *result.Review {
	j := NewJudge(file.Header)
	review := &result.Review{Epoch: file.Header.Epoch, Batch: file.Header.Batch, Every: file.Header.Every.Duration(), Fleet: make([]result.Story, len(j.clusters))}
	stories := map[string]*result.Story{}
	for i, c := range j.clusters {
		review.Fleet[i] = result.Story{Install: c.Install, Booted: result.Never, UpgradeCreated: result.Never, Instance: [6]float64(slices.Repeat([]float64{result.Never}, 6))}
		stories[c.Name] = &review.Fleet[i]
	}
	var now result.Sample
	for r := range file.Records() {
		for ; now.At < r.T.Seconds(); now.At += time.Minute.Seconds() {
			review.Monitor = append(review.Monitor, now)
		}
		c := j.byName[r.Cluster]
		if c == nil {
			j.Add(r)
			continue
		}
		before := c.columns()
		j.Add(r)
		for i, is := range c.columns() {
			if is && !before[i] {
				now.Counts[i]++
			} else if before[i] && !is {
				now.Counts[i]--
			}
		}
		j.narrate(stories[c.Name], r)
	}
	now.At = j.now.Seconds()
	review.Monitor, review.Result, review.Damage = append(review.Monitor, now), j.Result(), file.Damage
	for i, c := range j.clusters {
		j.finishStory(&review.Fleet[i], c, review.Outcomes[i])
	}
	return review
}

// columns tells in which columns of the lab's monitor the cluster counts now.
func (c *cluster) columns() [len(result.MonitorColumns)]bool {
	if c.gone != unset {
		return [len(result.MonitorColumns)]bool{true}
	}
	upgrade, host := "", api.HostState(c.host.State)
	if u := c.automatic(); u != nil && u.State != history.Gone {
		upgrade = u.State
	}
	return [...]bool{
		c.arrived != unset, c.install.Type != "", c.install.Reason == "InstallationNotStarted" || c.install.Reason == api.Unknown,
		host == api.HostInspecting || host == api.HostProvisioning || host == api.HostPreparing || host == api.HostProvisioned,
		c.discovered, strings.HasSuffix(c.install.Reason, "InProgress"), c.install.State == history.Failed, c.install.State == history.Complete,
		c.available.State == api.True, upgrade != "", upgrade == history.Waiting, upgrade == history.Running, upgrade == history.TimedOut, upgrade == history.Complete,
		c.done, false, false,
	}
}

var instanceConditions = []string{"", "ClusterInstanceValidated", "RenderedTemplates", "RenderedTemplatesValidated", "RenderedTemplatesApplied", "Provisioned"}

func (j *Judge) narrate(story *result.Story, r *history.Record) {
	mark := func(t *float64) {
		if *t == result.Never {
			*t = r.T.Seconds()
		}
	}
	switch step := slices.Index(instanceConditions, r.Reason); {
	case r.Type == history.Instance && r.State != api.False && step >= 0:
		mark(&story.Instance[step])
	case r.Type == history.Install && strings.HasSuffix(r.Reason, "InProgress"):
		mark(&story.Booted)
	case r.Type == history.Upgrade && r.Object.Name == r.Cluster:
		mark(&story.UpgradeCreated)
	}
	if text, minor := j.describe(r); text != "" {
		story.Timeline = append(story.Timeline, result.Event{At: r.T.Seconds(), Text: unique.Make(replaceName(text, r.Cluster)).Value(), Minor: minor})
	}
}

func (j *Judge) describe(r *history.Record) (text string, minor bool) {
	join := func(words ...string) string {
		return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), ", ")
	}
	isCopy := j.defined[r.Policy] != nil && j.defined[r.Policy].CopyOf != ""
	switch r.Type {
	case history.Arrival:
		return "cluster: " + r.State, false
	case history.Instance, history.Install, history.Host, history.Claim, history.Discovery:
		return r.Object.Kind + ": " + join(r.State, r.Reason), r.Type == history.Instance && r.State != api.False || r.Type == history.Discovery
	case history.Available:
		return "ManagedCluster: Available is " + r.State, false
	case history.ClockSync:
		return "ManagedCluster: ClockSynced is " + cmp.Or(r.State, api.True), false
	case history.Done:
		return "ManagedCluster: ztp-done " + map[bool]string{true: "set", false: "removed"}[r.State != ""], false
	case history.Upgrade:
		return "ClusterGroupUpgrade " + r.Object.Name + ": " + join(r.State, r.Policy, r.Reason), false
	case history.Bound:
		return r.Policy + ": " + map[bool]string{true: "bound", false: "no longer bound"}[r.State == history.Created], r.State == history.Created || isCopy
	case history.State:
		hop := hopNames[min(max(r.Hop, 0), history.AtRoot)]
		return fmt.Sprintf("%s: %s in %s", r.Policy, cmp.Or(r.State, "blank"), hop), r.Hop != history.AtReplica || r.State == "" || isCopy
	case history.Health:
		return r.Object.String() + ": " + cmp.Or(r.Reason, "in order"), r.Object.Kind == api.InstallPlan.Name
	case history.Refused:
		if r.State == history.Overcome {
			return fmt.Sprintf("%s's %s of %s got through", r.Writer, r.Verb, r.Object.Kind), false
		}
		return describeRefusal(*r), r.Count > 0 && final(*r) || isCopy
	case history.Growth:
		return fmt.Sprintf("%s of %s: %d bytes", r.Field, r.Object, r.Count), true
	default:
		return "", false
	}
}

func (j *Judge) finishStory(story *result.Story, c *cluster, outcome Outcome) {
	seconds := func(t history.Time) float64 {
		if t == unset {
			return result.Never
		}
		return t.Seconds()
	}
	story.Outcome, story.InstallReason = outcome, c.install.Reason
	story.Arrived, story.InstallBegan, story.Installed, story.Joined = seconds(c.arrived), seconds(c.installBegan), seconds(c.installed), seconds(c.joined)
	u := cmp.Or(c.automatic(), &upgrade{started: unset, ended: unset})
	story.UpgradeStarted, story.UpgradeEnded, story.UpgradeState = seconds(u.started), seconds(u.ended), u.State
	for _, p := range slices.SortedFunc(slices.Values(c.policies), func(a, b *policy) int { return strings.Compare(a.name, b.name) }) {
		if definition := j.defined[p.name]; p.present[history.AtReplica] && definition != nil {
			row := result.PolicyRow{Name: p.name, Remediation: map[bool]string{true: "enforce", false: "inform"}[definition.Enforced], Age: (j.now - p.replicatedAt).Seconds()}
			for hop, state := range p.states {
				row.States[hop] = string(state)
			}
			story.Policies = append(story.Policies, row)
		}
		for _, m := range cmp.Or(p.probe, &history.Record{}).Mismatches {
			story.Differences = append(story.Differences, p.name+": "+m.String())
		}
	}
}
