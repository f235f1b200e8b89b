package sim

import (
	"time"
)

// Progress is how a run stands.
type Progress struct {
	Simulated                                    time.Duration
	Total, Installed, Managed, Converged, Failed int
}

func (r *run) tell() {
	p := r.progress
	p.Now, r.lastTold = r.observer.Now(), time.Now()
	r.shown.Store(&p)
	counts := Progress{p.Now.Duration(), p.Total, p.Installed, p.Managed, p.Converged, p.Failed}
	if r.Progress != nil {
		r.Progress(counts)
	}
	r.sayWhyWaiting(counts)
}
