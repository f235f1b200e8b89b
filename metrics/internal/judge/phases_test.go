package judge

import (
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

func TestACourseHasTheLongestTurnOrOneLeftUnfinished(t *testing.T) {
	t.Parallel()
	turn := func(c *Cluster, start, end history.Time, outcome string) *Cluster {
		return c.at(start*second, cgu("sno1", history.Running)).at(end*second, cgu("sno1", outcome))
	}
	again := func(c *Cluster) *Cluster { return c.at(c.run.Now, cgu("sno1", history.Gone)) }
	joined := func() *Cluster { return alone(history.Assisted).up(1) }
	for name, c := range map[string]struct {
		cluster *Cluster
		want    result.Stretch
	}{
		"none":               {joined(), result.NotBegun},
		"one":                {turn(joined(), 10, 30, history.Complete), result.Stretch{Start: 10, End: 30}},
		"timed out":          {turn(joined(), 10, 30, history.TimedOut), result.Stretch{Start: 10, End: result.Never}},
		"the longer of two":  {turn(again(turn(joined(), 10, 30, history.Complete)), 40, 45, history.Complete), result.Stretch{Start: 10, End: 30}},
		"made up for":        {turn(again(turn(joined(), 10, 30, history.TimedOut)), 40, 45, history.Complete), result.Stretch{Start: 10, End: 45}},
		"the second is left": {turn(again(turn(joined(), 10, 30, history.Complete)), 40, 45, history.TimedOut), result.Stretch{Start: 40, End: result.Never}},
	} {
		run := c.cluster.run
		same(t, name, c.want, run.Courses(run.endAt(hour).Outcomes)[0][result.InPolicy])
	}
}

func TestOnlyAConvergedClusterFinishesItsTotal(t *testing.T) {
	t.Parallel()
	run := fleet("good", "lost", "absent")
	for _, name := range []string{"good", "lost"} {
		run.Cluster(name).at(second, arrival(history.Applied))
	}
	run.Cluster("good").at(9*second, install(history.Complete), available("True"))
	var totals []result.Stretch
	for _, course := range run.Courses(run.endAt(hour).Outcomes) {
		totals = append(totals, course[result.InTotal])
	}
	same(t, "totals", []result.Stretch{{Start: 1, End: 9}, {Start: 1, End: result.Never}, result.NotBegun}, totals)
}
