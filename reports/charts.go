package reports

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/go-analyze/charts"

	"github.com/snosim/snosim/internal/result"
)

// The charts are drawn in these two colours, which are then swapped for the page's own, light or dark.
var (
	ink, grid = charts.Color{R: 1, G: 2, B: 3, A: 255}, charts.Color{R: 4, G: 5, B: 6, A: 255}
	themed    = strings.NewReplacer("rgb(1,2,3)", "var(--soft)", "rgb(4,5,6)", "var(--line)")
	theme     = charts.MakeTheme(charts.ThemeOption{
		AxisStrokeColor: grid, AxisSplitLineColor: grid, TextColor: ink, BackgroundColor: charts.ColorTransparent,
		SeriesColors: []charts.Color{
			charts.ColorFromHex("8b93a1"), charts.ColorFromHex("3b82d6"), charts.ColorFromHex("9a6bd6"), charts.ColorFromHex("d69a1e"),
			charts.ColorFromHex("2a9d6a"), charts.ColorFromHex("d9534f"),
		},
	})
	legend = charts.LegendOption{Padding: charts.NewBox(0, 0, 0, 12), FontStyle: charts.FontStyle{FontSize: 10}}
	labels = charts.FontStyle{FontSize: 10}
)

// draw returns an SVG, or nothing where the figures cannot be drawn: the tables beside it have them too.
func draw(width, height int, paint func(*charts.Painter) error) template.HTML {
	painter := charts.NewPainter(charts.PainterOptions{OutputFormat: charts.ChartOutputSVG, Width: width, Height: height, Theme: theme})
	if paint(painter) != nil {
		return ""
	}
	svg, _ := painter.Bytes() // it writes to memory
	return template.HTML(themed.Replace(string(svg)))
}

func valueAxis(title string) charts.ValueAxisOption {
	return charts.ValueAxisOption{
		Title: title, TitleFontStyle: labels, LabelFontStyle: labels, Min: new(0.0), PreferNiceIntervals: new(true),
		ValueFormatter: func(v float64) string { return charts.FormatValueHumanizeShort(v, 2, false) },
	}
}

func rolloutChart(review *result.Review) template.HTML {
	const points = 240
	curves := [...][]string{
		{"applied", "cluster_applied"}, {"installed", "cluster_install_completed"}, {"managed", "managed"}, {"CGU running", "policy_applying"},
		{"CGU completed", "policy_compliant"}, {"failed or timed out", "cluster_install_failed", "policy_timedout"},
	}
	values, times := make([][]float64, len(curves)), []string{}
	stride := len(review.Monitor)/points + 1
	for i, sample := range review.Monitor {
		if i%stride != 0 && i != len(review.Monitor)-1 {
			continue
		}
		times = append(times, fmt.Sprintf("%d:%02d", int(sample.At)/3600, int(sample.At)/60%60))
		for c, curve := range curves {
			count := 0
			for _, column := range curve[1:] {
				count += sample.Count(column)
			}
			values[c] = append(values[c], float64(count))
		}
	}
	option := charts.NewLineChartOptionWithData(values)
	option.Theme, option.Legend, option.Symbol, option.YAxis = theme, legend, charts.Symbol{Shape: charts.SymbolNone}, []charts.YAxisOption{valueAxis("clusters")}
	option.XAxis = charts.XAxisOption{Labels: times, LabelCount: min(10, len(times)), BoundaryGap: new(false), LabelFontStyle: labels, Title: "simulated hours", TitleFontStyle: labels}
	for _, curve := range curves {
		option.Legend.SeriesNames = append(option.Legend.SeriesNames, curve[0])
	}
	return draw(1040, 330, func(p *charts.Painter) error { return p.LineChart(option) })
}

func barChart(categories, series []string, values [][]float64, unit string, horizontal bool) template.HTML {
	if len(categories) == 0 {
		return ""
	}
	option := charts.NewBarChartOptionWithData(values)
	option.Theme, option.Legend, option.Horizontal = theme, legend, horizontal
	option.Legend.SeriesNames, option.ValueAxis = series, []charts.ValueAxisOption{valueAxis(unit)}
	option.CategoryAxis = charts.CategoryAxisOption{Labels: categories, LabelFontStyle: labels, LabelCount: len(categories)}
	height := 240
	if horizontal {
		height = 90 + 22*len(categories)
		option.ValueAxis[0].LabelCount = 4 // long category names leave the axis little width
	}
	return draw(510, height, func(p *charts.Painter) error { return p.BarChart(option) })
}

func statsChart(stats []result.NamedStats, per float64, unit string) template.HTML {
	var names []string
	values := make([][]float64, 5)
	for _, s := range stats {
		if s.Count > 0 {
			names = append(names, s.Name)
			for i, value := range [...]float64{s.Min, s.P50, s.P95, s.P99, s.Max} {
				values[i] = append(values[i], value/per)
			}
		}
	}
	return barChart(names, []string{"min", "p50", "p95", "p99", "max"}, values, unit, false)
}

func writeChart(writes []result.WriteCount) template.HTML {
	var names []string
	var counts []float64
	for _, w := range slices.Backward(writes[:min(len(writes), 12)]) {
		names, counts = append(names, w.Writer+": "+w.Kind), append(counts, float64(w.Count))
	}
	return barChart(names, nil, [][]float64{counts}, "writes", true)
}
