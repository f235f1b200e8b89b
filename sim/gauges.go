package sim

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/latency"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics"
)

// gauges measure the run itself: its queues and, on the wall clock, its requests.
type gauges struct {
	queues             []*result.Queue
	watchLag, lateness latency.Histogram
	// exporter is nil where requests are not timed.
	exporter *metrics.Exporter

	mu      sync.Mutex
	latency map[[2]string]*latency.Histogram
}

// queue returns what a hub controller's loop reports its work to.
func (g *gauges) queue(controller string) func(reconcile.Work) {
	if controller == history.Timeline {
		return nil
	}
	q := &result.Queue{Controller: controller}
	g.queues = append(g.queues, q)
	return func(w reconcile.Work) {
		q.Reconciles, q.MaxWait = q.Reconciles+1, max(q.MaxWait, w.Queued.Round(time.Millisecond).Seconds())
		if w.Queued >= time.Second {
			q.MaxDepth = max(q.MaxDepth, w.Depth)
		}
	}
}

func (g *gauges) timed(next kube.Handler) kube.Handler {
	if g.exporter == nil {
		return next
	}
	return func(r kube.Request) (kube.Response, error) {
		start := time.Now()
		response, err := next(r)
		took, key := time.Since(start), [2]string{string(r.Verb), r.Kind.Name}
		g.exporter.ObserveRequest(key[0], key[1], took)
		g.mu.Lock()
		s := g.latency[key]
		if s == nil {
			s = &latency.Histogram{}
			g.latency[key] = s
		}
		g.mu.Unlock()
		s.Add(took)
		return response, err
	}
}

// latencies enters the wall times that were measured, and returns their histograms by name.
func (g *gauges) latencies(load *result.Load) map[string][]byte {
	g.mu.Lock()
	defer g.mu.Unlock()
	all := map[string]*latency.Histogram{history.WatchLag: &g.watchLag, history.Lateness: &g.lateness}
	byKind := func(a, b [2]string) int { return cmp.Or(strings.Compare(a[1], b[1]), strings.Compare(a[0], b[0])) }
	for _, key := range slices.SortedFunc(maps.Keys(g.latency), byKind) {
		load.Requests = append(load.Requests, result.Latency{Verb: key[0], Kind: key[1]})
		all[history.RequestLatency(key[0], key[1])] = g.latency[key]
	}
	histograms := map[string][]byte{}
	for name, stats := range history.Latencies(load) {
		frozen := all[name].Copy() // the watches are still open
		*stats, histograms[name] = frozen.Stats(), frozen.Encode()
	}
	return histograms
}
