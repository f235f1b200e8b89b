package metrics

import (
	"cmp"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// Exporter is a private Prometheus registry of one run's metrics. No label names a cluster.
// It is for snosim's own packages.
type Exporter struct {
	prometheus.Gatherer
	snapshot func() history.Snapshot
	requests *prometheus.HistogramVec
}

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("snosim_"+name, help, labels, nil)
}

var (
	simulatedSeconds = describe("simulated_seconds", "Simulated time since the first arrival.")
	clusterCount     = describe("clusters", "Clusters that have come so far: total, installed, managed, converged or failed.", "state")
	hubWrites        = describe("hub_writes_total", "Writes that the hub accepted.", "writer", "kind")
	hubRefusals      = describe("hub_refusals_total", "Requests that the hub refused, by HTTP status.", "code")
	spokeWrites      = describe("spoke_writes_total", "Writes that SNOs accepted.")
	spokeRefusals    = describe("spoke_refusals_total", "Requests that SNOs refused.")
	phaseSeconds     = describe("phase_seconds", "Simulated time that a phase took.", "phase")
	lagSeconds       = describe("status_lag_seconds", "Simulated time that a status took over a hop.", "hop")
	rebootCount      = describe("reboots_total", "Reboots that configuration cost the fleet.")
	mostReboots      = describe("reboots_max", "The most reboots of one cluster.")
	findingCount     = describe("findings", "Findings so far.", "class", "severity")
	verdict          = describe("verdict", "1 for the verdict of the run. Set when the run is judged.", "verdict")
)

// NewExporter returns the metrics of the run that snapshot tells of.
func NewExporter(snapshot func() history.Snapshot) *Exporter {
	registry := prometheus.NewRegistry()
	e := &Exporter{registry, snapshot, prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "snosim_hub_request_duration_seconds", Help: "Wall time to the answer of a real hub.", Buckets: prometheus.ExponentialBuckets(0.0005, 3, 10),
	}, []string{"verb", "kind"})}
	registry.MustRegister(e.requests, prometheus.CollectorFunc(e.collect))
	return e
}

// ObserveRequest notes how long a request to the hub took.
func (e *Exporter) ObserveRequest(verb, kind string, took time.Duration) {
	e.requests.WithLabelValues(verb, kind).Observe(took.Seconds())
}

func (e *Exporter) collect(out chan<- prometheus.Metric) {
	s := e.snapshot()
	send := func(desc *prometheus.Desc, valueType prometheus.ValueType, value int, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, valueType, float64(value), labels...)
	}
	if s.Result != nil && s.Result.Verdict != "" {
		send(verdict, prometheus.GaugeValue, 1, s.Result.Verdict)
	}
	if s.Result != nil {
		s.Converged, s.Failed = s.Result.Clusters.Converged, s.Result.Clusters.Failed
	}
	send(simulatedSeconds, prometheus.GaugeValue, int(s.Now.Seconds()))
	for state, count := range map[string]int{"total": s.Total, "installed": s.Installed, "managed": s.Managed, "converged": s.Converged, "failed": s.Failed} {
		send(clusterCount, prometheus.GaugeValue, count, state)
	}
	for _, w := range s.API.Writes {
		send(hubWrites, prometheus.CounterValue, w.Count, w.Writer, w.Kind)
	}
	for code, count := range s.RefusedByCode {
		send(hubRefusals, prometheus.CounterValue, count, strconv.Itoa(code))
	}
	send(spokeWrites, prometheus.CounterValue, s.API.SpokeWrites)
	send(spokeRefusals, prometheus.CounterValue, s.API.SpokeRejected)
	if judged := cmp.Or(s.Result, s.SoFar); judged != nil {
		collectJudged(judged, out)
	}
}

func collectJudged(r *Result, out chan<- prometheus.Metric) {
	for desc, rows := range map[*prometheus.Desc][]result.NamedStats{phaseSeconds: result.PhasesOf(r), lagSeconds: result.HopsOf(r.Lag)} {
		for _, row := range rows {
			if row.Count > 0 {
				quantiles := map[float64]float64{0.5: row.P50, 0.95: row.P95, 0.99: row.P99}
				out <- prometheus.MustNewConstSummary(desc, uint64(row.Count), row.Mean*float64(row.Count), quantiles, row.Name)
			}
		}
	}
	if r.Reboots != nil {
		out <- prometheus.MustNewConstMetric(rebootCount, prometheus.CounterValue, float64(r.Reboots.Total))
		out <- prometheus.MustNewConstMetric(mostReboots, prometheus.GaugeValue, float64(r.Reboots.Max))
	}
	// A zero tells a sound run from one that nobody has judged.
	findings := map[[2]string]float64{}
	for _, class := range result.Classes {
		findings[[2]string{class, result.Error}] = 0
		findings[[2]string{class, result.Warning}] = 0
	}
	for _, f := range r.Findings {
		findings[[2]string{f.Class, f.Severity}]++
	}
	for labels, count := range findings {
		out <- prometheus.MustNewConstMetric(findingCount, prometheus.GaugeValue, count, labels[:]...)
	}
}
