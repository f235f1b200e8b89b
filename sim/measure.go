package sim

import (
	"cmp"
	"fmt"
	"time"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/sim/internal/external"
)

// tooLate is the simulated time by which one in a hundred of snosim's own timers may be late: a quarter of a lease period.
const tooLate = 15 * time.Second

// measure completes the footer, and finds a paced run invalid if snosim did not keep up.
func (r *run) measure(footer *history.Footer) {
	for _, q := range r.gauges.queues {
		footer.Queues = append(footer.Queues, *q)
	}
	if r.paced == nil {
		return
	}
	load := &result.Load{}
	r.countRefusals(load)
	histograms := r.gauges.latencies(load)
	if r.Shards > 0 {
		footer.Histograms = histograms
	}
	if server := r.hub.server; server != nil {
		load.EtcdBytes, load.EtcdQuota = server.EtcdBytes(), cmp.Or(int64(r.Load.EtcdQuota), hosted.DefaultQuota)
	}
	load.Controllers = r.controllerUsage()
	late := time.Duration(load.LatenessMs.P99 * r.paced.Speed * float64(time.Millisecond))
	footer.Load = load
	switch {
	case footer.Verdict != "":
	case r.hub.external != nil && r.hub.external.Rejoined:
		footer.Verdict, footer.Reason = metrics.Invalid, external.ErrRejoined.Error()
	case late > tooLate:
		footer.Verdict = metrics.Invalid
		footer.Reason = fmt.Sprintf("snosim itself fell behind: 1%% of its timers were over %s of simulated time late, and %s is the limit; lower --speed, or use fewer clusters",
			late.Round(time.Second), tooLate)
	}
}
