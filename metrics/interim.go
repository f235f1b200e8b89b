package metrics

import (
	"slices"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/diagnose"
)

// SoFar judges a run that is under way, without its expectations. As for one that was stopped, it leaves out
// what a healthy cluster shows on its way. It is not for a Judge whose Result counts.
func (j *Judge) SoFar() *Result {
	r := j.run.Figures()
	r.Reboots = j.run.Reboots(diagnose.ReplaceName)
	// That a cluster has not converged yet needs no explaining.
	r.Findings = slices.DeleteFunc(diagnose.Findings(j.run, r), func(f Finding) bool { return f.Class == result.ClassUnexplained })
	return r
}
