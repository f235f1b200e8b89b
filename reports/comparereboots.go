package reports

import (
	"fmt"
	"strconv"

	"github.com/snosim/snosim/internal/result"
)

// clustersRebootingMore compares each cluster that converged in both runs with itself. A mean hides
// one more reboot on every cluster where there are many, and rises when more clusters get further.
func (c *comparison) clustersRebootingMore(a, b *result.Result, threshold float64) {
	before := map[string]int{}
	for _, o := range a.Outcomes {
		if o.State == result.Converged && o.Reboots != nil {
			before[o.Cluster] = *o.Reboots
		}
	}
	both, more, fewer := 0, 0, 0
	for _, o := range b.Outcomes {
		earlier, compared := before[o.Cluster]
		if !compared || o.State != result.Converged || o.Reboots == nil {
			continue
		}
		both++
		if *o.Reboots > earlier {
			more++
		} else if *o.Reboots < earlier {
			fewer++
		}
	}
	if more > 0 {
		change := fmt.Sprintf("of %d; %d reboot less", both, fewer)
		c.add("clusters that reboot more", "", strconv.Itoa(more), change, float64(more-fewer) > threshold*float64(both))
	}
}

// rebootsOfPlans counts any cluster that a plan reboots beyond those of the earlier run. One that is no plan changed none.
func (c *comparison) rebootsOfPlans(a, b *result.Result) {
	if b.Plan == nil {
		return
	}
	rebooted := func(p *result.Plan) (clusters float64) {
		if p == nil {
			return 0
		}
		for _, g := range p.Groups {
			if g.Reboots > 0 {
				clusters += float64(len(g.Names))
			}
		}
		return clusters
	}
	c.figure("clusters that the change reboots", rebooted(a.Plan), rebooted(b.Plan), 0, 0, whole)
}

// rebootCaveat keeps two installs that reboot alike from being read as a change that costs no reboot.
func rebootCaveat(b *result.Result) string {
	if b.Plan != nil || b.Reboots == nil || b.Reboots.Total == 0 {
		return ""
	}
	return "Each run installs its own fleet. If their policies differ, clusters that already run may reboot for that: snosim plan tells.\n"
}
