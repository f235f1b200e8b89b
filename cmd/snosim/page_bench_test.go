package main

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/testkit/browser"
)

// BenchmarkPage opens the report of 10,000 clusters that had a bad day, each time in a new browser, and then one cluster's story.
func BenchmarkPage(b *testing.B) {
	const opens = 5
	browser.Need(b)
	out := b.TempDir()
	start(b, "run", "du-270-faults", "--hub", "fake", "--clusters", "10000", "--set", "arrival.batch=3400", "--set", "expect=['true']", "--out", out).ends(0)
	page := filepath.Join(out, "report.html")
	// A task that is queued from a frame runs once that is painted.
	const painted = `await new Promise(done => requestAnimationFrame(() => setTimeout(done)))`
	for b.Loop() {
		var opening, telling []float64
		for range opens {
			tab := browser.New(b).Open(page, "")
			opening = append(opening, browser.Eval[float64](tab, `(async () => { %s; return performance.now() })()`, painted))
			telling = append(telling, browser.Eval[float64](tab, `(async () => {
				const began = performance.now();
				location.hash = "#cluster=sno09999";
				await new Promise(done => addEventListener("hashchange", done));
				%s;
				return performance.now() - began;
			})()`, painted))
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(result.StatsOf(opening).P50, "open-ms")
		b.ReportMetric(slices.Max(opening), "slowest-open-ms")
		b.ReportMetric(result.StatsOf(telling).P50, "cluster-ms")
		b.ReportMetric(float64(len(testkit.Read(b, page)))/(1<<20), "page-MiB")
	}
}
