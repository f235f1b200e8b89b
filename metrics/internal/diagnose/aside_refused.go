package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
)

// refusedAside reports the final refusals that explain no stuck cluster.
func refusedAside(sc scope) (found []*symptom) {
	for _, r := range sc.Outstanding() {
		byStep := r.Writer == history.Timeline
		grew := slices.ContainsFunc(sc.Sizes, func(size *history.Size) bool { return size.Object == r.Object })
		switch {
		case !Final(r):
		case isWatch(r) && sc.run.CountsWatches():
			if !sc.run.blamed[DescribeRefusal(r)] {
				found = append(found, sc.run.rejection(r).warning())
			}
		case sc.cluster == nil && isWatch(r):
		case sc.cluster == nil && byStep: // the scenario did not happen as written, for the whole fleet
			found = append(found, sc.run.rejection(r))
		case sc.cluster == nil, !grew && (byStep || !sc.stuck && r.OnHub):
			found = append(found, sc.run.rejection(r).warning())
		}
	}
	return found
}
