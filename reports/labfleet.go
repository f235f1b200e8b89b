package reports

import (
	"slices"

	"github.com/snosim/snosim/internal/result"
)

// withoutHub returns a review as the lab counts, which is without the hub's own cluster.
func withoutHub(review *result.Review) *result.Review {
	at := slices.IndexFunc(review.Fleet, func(s result.Story) bool { return s.Install == "hub" })
	if at < 0 {
		return review
	}
	kept, figures := *review, *review.Result
	figures.Clusters.Total--
	kept.Result = &figures
	kept.Fleet = slices.Delete(slices.Clone(review.Fleet), at, at+1)
	return &kept
}
