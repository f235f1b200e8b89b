package review

import (
	"cmp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/judge"
)

func upgradeStories(run *judge.Run) (stories []result.UpgradeStory) {
	if !run.RecordsUpgrades() {
		return nil
	}
	for _, u := range run.Upgrades() {
		story := result.UpgradeStory{Upgrade: u.Upgrade, Made: u.Made.Seconds()}
		if u.Group != nil {
			story.Seed, story.Turns = u.Group.Seed, groupTurns(run, u.Group)
		} else {
			story.Platform, story.Operators, story.Turns = run.SetsVersion(u.CGU), run.Subscribes(u.CGU), cguTurns(run, u)
		}
		stories = append(stories, story)
	}
	return stories
}

func cguTurns(run *judge.Run, u judge.Upgrade) (turns []result.Turn) {
	for i, batch := range u.Batches {
		for _, name := range batch.Names {
			c, within := run.Cluster(name), judge.Span{Start: judge.Unset}
			if e := c.RolloutOf(u.CGU); e != nil {
				within = judge.Span{Start: e.Start, End: e.Left}
			}
			turns = append(turns, result.Turn{
				Cluster: name, Batch: i, Away: c.Available.Status != api.True,
				Platform: judge.StretchOf(c.PlatformSpan(within)), Operators: judge.StretchOf(c.OperatorSpan(within)),
			})
		}
	}
	return turns
}

func groupTurns(run *judge.Run, g *judge.GroupUpgrade) (turns []result.Turn) {
	for _, c := range run.Clusters {
		if !g.Selects(c) {
			continue
		}
		of := func(stage api.UpgradeStage) result.Stretch { return judge.StretchOf(c.StageSpan(stage, g.Span())) }
		turns = append(turns, result.Turn{Cluster: c.Name, Prep: of(api.StagePrep), Upgrade: of(api.StageUpgrade), Rollback: of(api.StageRollback)})
	}
	return turns
}

func describeUpgrade(record history.Record) (text string, minor bool) {
	switch r := record.(type) {
	case *history.Platform:
		words := map[string]string{
			history.Waiting: "asked for ", history.Invalid: "refuses ", history.Running: "working towards ", history.Failed: "failing on the way to ", history.Complete: "at ",
		}
		return line(api.ClusterVersion.Name, words[r.State]+cmp.Or(r.Target, r.Version), r.Reason), false
	case *history.ImageUpgrade:
		return line(api.ImageBasedUpgrade.Name, r.Stage+" "+r.State, r.Message), r.State == history.Waiting
	case *history.OperatorUpgrade:
		return line(r.Object.String(), "upgraded"), false
	}
	return describeLife(record)
}
