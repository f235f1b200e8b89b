package sim

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/latency"
	"github.com/snosim/snosim/metrics"
)

func (r *run) newExporter() {
	r.exporter = metrics.NewExporter(func() history.Snapshot {
		s := history.Snapshot{Progress: *cmp.Or(r.shown.Load(), &history.Progress{Total: len(r.own)}), Result: r.judged.Load()}
		s.SoFar = r.interim.latest()
		s.API, s.RefusedByCode = r.hubAnswers()
		return s
	})
	if r.hub.remote != nil || r.paced != nil { // the fake hub's answers take no time worth the cost of measuring
		r.gauges.exporter, r.gauges.latency = r.exporter, map[[2]string]*latency.Histogram{}
	}
}

func (r *run) gatherer() prometheus.Gatherer {
	if r.hub.server == nil {
		return r.exporter
	}
	return prometheus.Gatherers{r.exporter, r.hub.server.Metrics}
}

func (r *run) serveMetrics(ctx context.Context) error {
	if r.MetricsAddr == "" {
		return nil
	}
	host, port, _ := net.SplitHostPort(r.MetricsAddr) // check has tried it
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return yamlfile.Bad(yamlfile.Position{}, "--metrics-addr: %v", err)
	}
	r.interim = &interim{judge: metrics.NewJudge(r.header())}
	r.running.Go(func() { r.interim.keepJudging(r.life, func() bool { return r.judged.Load() != nil }) })
	server := &http.Server{Handler: promhttp.HandlerFor(r.gatherer(), promhttp.HandlerOpts{}), ReadHeaderTimeout: 10 * time.Second}
	done := make(chan error, 1)
	go func() { done <- server.Serve(listener) }()
	r.onClose(func() error {
		if err := errors.Join(server.Close(), <-done); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	r.Say("metrics: http://" + listener.Addr().String() + "/metrics")
	return nil
}

func (r *run) saveMetrics() error {
	return prometheus.WriteToTextfile(filepath.Join(r.Out, "metrics.prom"), r.gatherer())
}
