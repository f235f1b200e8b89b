package diagnose

import (
	"cmp"

	"github.com/snosim/snosim/internal/history"
)

var obstacles = map[history.Obstacle]struct{ why, try string }{
	history.NoCluster:    {"it selects no cluster", "Check its clusters against the fleet's names and labels."},
	history.NoSNO:        {"a cluster of a pool has no SNO", "Leave the pool's clusters out of its clusters, or look at their objects on the hub with target: hub."},
	history.NotInstalled: {"the cluster was not up yet", "Give the step a later time, or see why the cluster was not installed."},
	history.Down:         {"the cluster was down, in a reboot or a fault", "Give the step a time at which the cluster is up."},
	history.Unanswered:   {"the server did not answer", "Check that the hub is up, and lets snosim list that kind."},
	history.RunEnded:     {"the run ended first", laterDeadline},
}

// assertUntaken fails an assert that could not look, for it has shown nothing.
func assertUntaken(sc scope) (found []*symptom) {
	for _, looks := range sc.asserts(func(a *history.Assert) bool { return a.Obstacle != "" }) {
		first := looks[0].Assert
		words := obstacles[first.Obstacle]
		s := cause(advice, looks[0].T, "The assert on line %d could not be checked: %s.", first.Line, cmp.Or(words.why, string(first.Obstacle)))
		s.Try = words.try
		if first.Error != "" {
			s.seen("%s", first.Error)
		}
		found = append(found, looks.told(s))
	}
	return found
}
