package judge

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
)

func (c *Cluster) addUnhealthy(r *history.Unhealthy) {
	c.Unhealthy = slices.DeleteFunc(c.Unhealthy, func(old *history.Unhealthy) bool { return old.Object == r.Object })
	if r.State != "" {
		c.Unhealthy = append(c.Unhealthy, r)
	}
}

// UnhealthyAs returns what an object on the SNO says of its failure, or nil if it is well.
func (c *Cluster) UnhealthyAs(object history.Ref) *history.Unhealthy {
	for _, u := range c.Unhealthy {
		if u.Object == object {
			return u
		}
	}
	return nil
}
