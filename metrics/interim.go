package metrics

import (
	"slices"
	"time"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/diagnose"
)

// passing is how long a healthy cluster may show a fault on its way, as when it waits for its batch.
const passing = 15 * time.Minute

// SoFar judges a run that is under way, without its expectations. It is not for a Judge whose Result counts.
func (j *Judge) SoFar() *Result {
	r := j.run.Figures()
	r.Reboots = j.run.Reboots(diagnose.ReplaceName)
	r.Findings = slices.DeleteFunc(diagnose.Findings(j.run, r), func(f Finding) bool { return mayPass(&f, r.SimulatedSeconds) })
	return r
}

// mayPass reports whether a finding may say no more than that the run is not over.
func mayPass(f *Finding, now float64) bool {
	switch f.Class {
	case result.ClassUnexplained:
		return true
	case result.ClassRejected, result.ClassConflict, result.ClassGrowth:
		return false
	}
	return f.Severity == result.Error && f.Clusters > 0 && now-f.FirstSeen < passing.Seconds()
}
