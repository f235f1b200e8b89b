package metrics

import "github.com/snosim/snosim/metrics/internal/diagnose"

// Waits tells what the clusters that have not settled wait for, the most common first. Call it between instants.
func (j *Judge) Waits() []diagnose.Wait { return diagnose.Waits(j.run) }
