package judge

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// RecordsReboots reports whether the history has them. An earlier one does not show that there were none.
func (run *Run) RecordsReboots() bool { return run.Header.Edition >= 2 }

func (c *Cluster) addStray(r *history.Stray) {
	if !slices.ContainsFunc(c.Strays, func(old *history.Stray) bool { return old.Object == r.Object }) {
		c.Strays = append(c.Strays, r)
	}
}

func (c *Cluster) addIgnored(r *history.Ignored) {
	if !slices.ContainsFunc(c.Ignored, func(old *history.Ignored) bool { return old.Object == r.Object && old.Why == r.Why }) {
		c.Ignored = append(c.Ignored, r)
	}
}

// Reboots sums up the fleet's. general takes a cluster's own name out of an object's, so that like causes count together.
func (run *Run) Reboots(general func(text, cluster string) string) *result.Reboots {
	if !run.RecordsReboots() {
		return nil
	}
	sum, clusters := &result.Reboots{Causes: []result.RebootCause{}}, map[string]int{}
	for _, c := range run.Clusters {
		sum.Total += len(c.Reboots)
		sum.Max = max(sum.Max, len(c.Reboots))
		for _, cause := range c.rebootCauses() {
			clusters[general(cause.String(), c.Name)]++
		}
	}
	for object, count := range clusters {
		sum.Causes = append(sum.Causes, result.RebootCause{Object: object, Clusters: count})
	}
	slices.SortFunc(sum.Causes, func(a, b result.RebootCause) int {
		return cmp.Or(b.Clusters-a.Clusters, cmp.Compare(a.Object, b.Object))
	})
	return sum
}

// rebootCauses returns each once.
func (c *Cluster) rebootCauses() (causes []history.Ref) {
	for _, reboot := range c.Reboots {
		for _, cause := range reboot.Causes {
			if !slices.Contains(causes, cause) {
				causes = append(causes, cause)
			}
		}
	}
	return causes
}
