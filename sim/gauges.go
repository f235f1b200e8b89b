package sim

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics"
)

// gauges measure the run itself: its queues and, on the wall clock, its requests.
type gauges struct {
	queues             []*result.Queue
	watchLag, lateness samples
	// exporter is nil where requests are not timed.
	exporter *metrics.Exporter

	mu      sync.Mutex
	latency map[[2]string]*samples
}

// samples keeps an even share of its values, so that a long run takes bounded memory.
type samples struct {
	mu           sync.Mutex
	values       []float64
	count, every int
}

func (s *samples) add(d time.Duration) {
	const kept = 1 << 16
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.count++; s.count%(1<<s.every) != 0 {
		return
	}
	if s.values = append(s.values, float64(d)/float64(time.Millisecond)); len(s.values) == kept {
		for i := range kept / 2 {
			s.values[i] = s.values[2*i]
		}
		s.values, s.every = s.values[:kept/2], s.every+1
	}
}

func (s *samples) stats() result.Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	stats := result.StatsOf(slices.Clone(s.values))
	stats.Count = s.count
	return stats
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
			s = &samples{}
			g.latency[key] = s
		}
		g.mu.Unlock()
		s.add(took)
		return response, err
	}
}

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
	_, refused := r.observer.API()
	load := &result.Load{
		Conflicts: refused[http.StatusConflict], Throttled: refused[http.StatusTooManyRequests],
		WatchLagMs: r.gauges.watchLag.stats(), LatenessMs: r.gauges.lateness.stats(),
	}
	for _, key := range slices.SortedFunc(maps.Keys(r.gauges.latency), func(a, b [2]string) int { return cmp.Or(strings.Compare(a[1], b[1]), strings.Compare(a[0], b[0])) }) {
		load.Requests = append(load.Requests, result.Latency{Verb: key[0], Kind: key[1], Ms: r.gauges.latency[key].stats()})
	}
	if server := r.hub.server; server != nil {
		load.EtcdBytes, load.EtcdQuota = server.EtcdBytes(), cmp.Or(int64(r.Load.EtcdQuota), hosted.DefaultQuota)
	}
	for _, c := range r.children {
		if r.Hold == nil {
			c.Stop()
		}
		usage := c.Usage()
		usage.Requests = r.observer.RequestsOf(c.Identity)
		load.Controllers = append(load.Controllers, usage)
	}
	late := time.Duration(load.LatenessMs.P99 * r.paced.Speed * float64(time.Millisecond))
	if footer.Load = load; footer.Verdict == "" && late > tooLate {
		footer.Verdict = metrics.Invalid
		footer.Reason = fmt.Sprintf("snosim itself fell behind: 1%% of its timers were over %s of simulated time late, and %s is the limit; lower --speed, or use fewer clusters",
			late.Round(time.Second), tooLate)
	}
}
