// Package reports shows judged runs to people and to CI: on the terminal, as HTML, Markdown and
// JUnit, and in the scale lab's own formats. It is for snosim's own packages.
package reports

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/snosim/snosim/internal/result"
)

// Plain keeps users' text from steering a terminal: control characters but the line break are shown, not sent.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// line is Plain for text that has to stay on one line.
func line(text string) string { return strings.NewReplacer("\n", " ", "\t", " ").Replace(Plain(text)) }

// span shows seconds as people say them, and as findings do: 1h6m19s, 2h.
func span(seconds float64) string { return result.Span(seconds) }

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// some names the first few clusters of a finding.
func some(names []string) string { return result.Some(names, 3) }

func headline(r *result.Result) string {
	text := fmt.Sprintf("%d of %d converged", r.Clusters.Converged, r.Clusters.Total)
	if r.Clusters.Converged < r.Clusters.Total {
		text += fmt.Sprintf(", %d failed, %d stalled", r.Clusters.Failed, r.Clusters.Stalled)
	}
	return text
}

func setting(r *result.Result) string {
	return fmt.Sprintf("%s simulated in %s; %s hub, %s, seed %d, speed %s", span(r.SimulatedSeconds), span(r.WallSeconds), r.Hub, r.Release, r.Seed, r.Speed)
}

type detail struct{ Label, Text string }

// The labels of the details that the page makes links of.
const clustersLabel, sourceLabel, exampleLabel = "clusters", "source", "example"

// exampleNote keeps the evidence of one cluster from being read as that of all.
const exampleNote = "(the values and times below are this cluster's)"

// details returns the particulars of a finding that it has.
func details(f result.Finding) (rows []detail) {
	add := func(label string, texts ...string) {
		for _, text := range texts {
			if text != "" {
				rows = append(rows, detail{label, text})
			}
		}
	}
	add(clustersLabel, some(f.Names))
	if f.Clusters > 0 {
		add("first seen", span(f.FirstSeen))
	}
	add("policy", f.Policy)
	add("object", strings.Trim(f.Object+", "+f.Field, ", "))
	add(sourceLabel, f.Source)
	if len(f.Names) > 1 && (f.Wanted+f.Actual != "" || len(f.Evidence) > 0) {
		add(exampleLabel, f.Names[0]+" "+exampleNote)
	}
	add("wanted", f.Wanted)
	add("actual", f.Actual)
	add("seen", f.Evidence...)
	for _, effect := range f.Effects {
		add("effect", fmt.Sprintf("%s (%s, %s)", effect.Message, effect.Class, plural(effect.Clusters, "cluster")))
	}
	add("try", f.Try)
	return rows
}

func reach(f result.Finding) string {
	if f.Clusters == 0 {
		return f.Class
	}
	return f.Class + ", " + plural(f.Clusters, "cluster")
}

func statsRow(s result.NamedStats, show func(float64) string) []string {
	if s.Count == 0 {
		return []string{s.Name, "0", nothing, nothing, nothing, nothing, nothing}
	}
	return []string{s.Name, fmt.Sprint(s.Count), show(s.Min), show(s.P50), show(s.P95), show(s.P99), show(s.Max)}
}

// statsRows returns the cells of a table of those rows that have figures.
func statsRows(stats []result.NamedStats, show func(float64) string) (rows [][]string) {
	for _, s := range stats {
		if s.Count > 0 {
			rows = append(rows, statsRow(s, show))
		}
	}
	return rows
}

// phaseRows has a row also for a phase that no cluster finished.
func phaseRows(phases []result.NamedStats) (rows [][]string) {
	for _, phase := range phases {
		rows = append(rows, statsRow(phase, span))
	}
	return rows
}

func statsHeader(first string) []string {
	return []string{first, "count", "min", "p50", "p95", "p99", "max"}
}

func loadStats(load *result.Load) []result.NamedStats {
	stats := []result.NamedStats{{Name: "watch lag", Stats: load.WatchLagMs}, {Name: "root status lag", Stats: load.RootLagMs}, {Name: "snosim's lateness", Stats: load.LatenessMs}}
	for _, request := range load.Requests {
		stats = append(stats, result.NamedStats{Name: request.Verb + " " + request.Kind, Stats: request.Ms})
	}
	return stats
}

func loadLines(load *result.Load) []string {
	lines := []string{fmt.Sprintf("%d answers with 409, %d with 429; %s", load.Conflicts, load.Throttled, plural(load.LapsedLeases, "lapsed lease"))}
	if load.EtcdQuota > 0 {
		lines[0] += fmt.Sprintf("; etcd %d of %d MiB", load.EtcdBytes>>20, load.EtcdQuota>>20)
	}
	for _, p := range load.Controllers {
		consumed := fmt.Sprintf("%.1f s of CPU, %d MiB at its peak", p.CPUSeconds, p.PeakBytes>>20)
		if p.CPUSeconds == 0 && p.PeakBytes == 0 {
			consumed = "CPU and memory not measured"
		}
		lines = append(lines, fmt.Sprintf("%s: %s, %s, %s", p.Name, consumed, plural(p.Requests, "request"), plural(p.Restarts, "restart")))
	}
	return lines
}

func milliseconds(ms float64) string { return fmt.Sprintf("%.1f ms", ms) }
