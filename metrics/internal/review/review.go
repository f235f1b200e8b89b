// Package review goes through a saved history for what the reports show beside the result: each
// cluster's story, and the fleet by the minute.
package review

import (
	"slices"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// Of reads a history to its end, where resultOf judges it.
func Of(file *history.File, resultOf func(*judge.Run) *result.Result) *result.Review {
	h, run := file.Header, judge.New(file.Header)
	review := &result.Review{Epoch: h.Epoch, Batch: h.Batch, Every: h.Every.Duration(), Fleet: make([]result.Story, len(run.Clusters))}
	stories := map[string]*result.Story{}
	for i, c := range run.Clusters {
		review.Fleet[i] = newStory(c)
		stories[c.Name] = &review.Fleet[i]
	}
	var now result.Sample
	for record := range file.Records() {
		for ; now.At < record.Head().T.Seconds(); now.At += time.Minute.Seconds() {
			review.Monitor = append(review.Monitor, now)
		}
		c := run.Cluster(record.Head().Cluster)
		if c == nil {
			run.Add(record)
			continue
		}
		count(&now, c, -1)
		run.Add(record)
		count(&now, c, 1)
		narrate(stories[c.Name], run, record)
	}
	now.At = run.Now.Seconds()
	review.Monitor = append(review.Monitor, now)
	review.Result, review.Damage = resultOf(run), file.Damage
	review.Upgraded = upgradeStories(run)
	review.LongestWaits = run.LongestWaits
	courses := run.Courses(review.Outcomes)
	for i, c := range run.Clusters {
		review.Fleet[i].Outcome, review.Fleet[i].Course = review.Outcomes[i], courses[i]
		finishStory(&review.Fleet[i], run, c)
	}
	return review
}

func count(sample *result.Sample, c *judge.Cluster, change int) {
	for i, counts := range columns(c) {
		if counts {
			sample.Counts[i] += change
		}
	}
}

var bootedStates = []api.HostState{api.HostInspecting, api.HostProvisioning, api.HostPreparing, api.HostProvisioned}

// columns tells in which columns of the lab's monitor the cluster counts now.
func columns(c *judge.Cluster) [len(result.MonitorColumns)]bool {
	if c.IsHub() {
		return [len(result.MonitorColumns)]bool{}
	}
	if c.Episode(judge.Removal).Outcome == judge.Succeeded {
		return [len(result.MonitorColumns)]bool{true}
	}
	cgu, install := "", c.Installer
	if rollout := c.Automatic(); rollout != nil && rollout.CGU.State != history.Gone {
		cgu = rollout.CGU.State
	}
	return [...]bool{
		c.Arrived != judge.Unset,
		c.Episode(judge.Install).Start != judge.Unset,
		install.Reason == "InstallationNotStarted" || install.Reason == api.Unknown,
		slices.Contains(bootedStates, api.HostState(c.Host.State)),
		c.Discovered,
		inProgress(&install),
		install.State == history.Failed,
		install.State == history.Complete,
		c.Available.Status == api.True,
		cgu != "",
		cgu == history.Waiting,
		cgu == history.Running,
		cgu == history.TimedOut,
		cgu == history.Complete,
		c.Done,
		false, // snosim runs no playbooks
		false,
	}
}

func inProgress(install *history.Install) bool {
	return strings.HasSuffix(install.Reason, "InProgress")
}
